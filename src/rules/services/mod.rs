//! What single AWS services refuse, beyond their resource schemas.

mod sqs;
