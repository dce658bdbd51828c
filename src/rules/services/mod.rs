//! What single AWS services refuse, beyond their resource schemas.

mod acm;
mod api_gateway;
mod api_gateway_v2;
mod brokers;
mod cloudfront;
mod databases;
mod dns;
mod dynamodb;
mod elasticache;
mod eventbridge;
mod firehose;
mod glue;
mod kinesis;
mod lambda;
mod logs;
mod offerings;
mod opensearch;
mod patterns;
mod rds;
mod redshift;
mod route53;
mod s3;
mod schedules;
mod sns;
mod sqs;
mod step_functions;
