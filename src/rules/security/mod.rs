//! What deploys, but exposes something. These rules run only under a pack that asks for them, such as `security`.
//!
//! What opens data to anyone is an error, and the rest are warnings.

mod at_rest;
mod hardening;
mod in_transit;
mod network;
mod permissions;
mod principals;
mod public;
mod retention;
mod risk;
mod secrets;

const IAM_PRACTICES: &str = "https://docs.aws.amazon.com/IAM/latest/UserGuide/best-practices.html";

#[cfg(test)]
mod tests;
