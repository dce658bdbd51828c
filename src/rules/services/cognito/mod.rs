//! Cognito user pools, with their clients and domains.

mod clients;
mod domains;
mod pools;

#[cfg(test)]
mod tests;
