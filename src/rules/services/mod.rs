//! What single AWS services refuse, beyond their resource schemas.

mod acm;
mod api_gateway;
mod api_gateway_v2;
mod cloudfront;
mod dns;
mod dynamodb;
mod eventbridge;
mod firehose;
mod kinesis;
mod lambda;
mod logs;
mod patterns;
mod route53;
mod s3;
mod schedules;
mod sns;
mod sqs;
mod step_functions;
