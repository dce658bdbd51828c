//! What single AWS services refuse, beyond their resource schemas.

mod dynamodb;
mod firehose;
mod kinesis;
mod lambda;
mod logs;
mod patterns;
mod s3;
mod sns;
mod sqs;
