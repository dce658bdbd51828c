//! Cognito user pools, with their clients, domains and identity providers.

mod clients;
mod domains;
mod pools;
mod providers;

#[cfg(test)]
mod tests;
