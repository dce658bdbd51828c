//! Tokens: who may use the service, how often, and with which packs.

use std::sync::Arc;

use axum::http::{HeaderMap, header};
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use sha2::{Digest, Sha256};
use stackvet::{Pack, Packs};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use super::problem::{Code, Problem};
use crate::config::{Config, Token};

/// Where an AWS client puts its session token.
pub const AWS_TOKEN_HEADER: &str = "x-amz-security-token";

/// A configured token, with what it has used of its rate.
pub struct Key {
    pub token: Token,
    /// Half of the workers, so that one caller's slow requests cannot shut out the others.
    pub share: Arc<Semaphore>,
    hash: [u8; 32],
    limiter: DefaultDirectRateLimiter,
}

impl Key {
    fn new(token: &Token, workers: usize) -> Result<Self, String> {
        let mut hash = [0; 32];
        hex::decode_to_slice(&token.sha256, &mut hash).map_err(|_| {
            format!("the `sha256` of token `{}` is not 64 hexadecimal digits; `stackvet token` prints one", token.name)
        })?;
        Ok(Self {
            token: token.clone(),
            share: Arc::new(Semaphore::new(workers.div_ceil(2))),
            hash,
            limiter: RateLimiter::direct(Quota::per_minute(token.requests_per_minute)),
        })
    }

    /// Counts one request against the rate.
    pub fn spend(&self) -> Result<(), Problem> {
        self.limiter.check().map_err(|until| {
            let Token { name, requests_per_minute, .. } = &self.token;
            Problem::new(Code::RateLimited, format!("token `{name}` may make {requests_per_minute} requests a minute"))
                .retry_after(until.wait_time_from(self.limiter.clock().now()))
        })
    }

    /// The pack that was asked for, if the token may use it, or else the token's default.
    pub fn select(&self, packs: &Packs, wanted: Option<&str>) -> Result<Arc<Pack>, Problem> {
        let Token { name, packs: allowed, .. } = &self.token;
        let pack = packs.select(wanted.or(allowed.first().map(String::as_str)))?;
        let pinned = format!("{}@{}", pack.id().name, pack.id().version);
        if allowed.is_empty() || allowed.contains(&pinned) || allowed.contains(&pack.id().name) {
            return Ok(pack);
        }
        let detail = format!("token `{name}` may not use pack `{pinned}`, only `{}`", allowed.join("`, `"));
        Err(Problem::new(Code::PackForbidden, detail))
    }
}

pub struct Keyring {
    keys: Vec<Arc<Key>>,
    allow_anonymous: bool,
}

impl Keyring {
    /// Checks the access settings. A token that `old` has too keeps what it has used of its rate.
    pub fn new(config: &Config, old: Option<&Keyring>) -> Result<Self, String> {
        let settings = &config.server;
        if settings.tokens.is_empty() && !settings.allow_anonymous && !settings.listen.ip().to_canonical().is_loopback()
        {
            return Err(format!(
                "{} can be reached from other machines: configure tokens (`stackvet token NAME` mints one), \
                 or pass --allow-anonymous to serve anyone",
                settings.listen
            ));
        }
        let mut keys: Vec<Arc<Key>> = Vec::new();
        for token in &settings.tokens {
            for pack in &token.packs {
                config.packs.select(Some(pack)).map_err(|error| format!("token `{}`: {error}", token.name))?;
            }
            let key = match old.and_then(|old| old.keys.iter().find(|key| key.token == *token)) {
                Some(kept) => kept.clone(),
                None => Arc::new(Key::new(token, settings.worker_count())?),
            };
            if let Some(twin) = keys.iter().find(|other| other.hash == key.hash) {
                return Err(format!("tokens `{}` and `{}` have the same `sha256`", twin.token.name, token.name));
            }
            keys.push(key);
        }
        Ok(Self { keys, allow_anonymous: settings.allow_anonymous })
    }

    /// The key of the token that the headers carry, or none for a caller who needs no token.
    pub fn identify(&self, headers: &HeaderMap) -> Result<Option<Arc<Key>>, Problem> {
        if self.keys.is_empty() {
            return Ok(None);
        }
        let Some(secret) = presented(headers) else {
            let detail = "this service needs a token, as `Authorization: Bearer TOKEN` or as an AWS session token";
            return if self.allow_anonymous { Ok(None) } else { Err(Problem::new(Code::Unauthorized, detail)) };
        };
        let hash = Sha256::digest(secret);
        // Every key is compared, so that the time taken says nothing of which one matched.
        let matching = self
            .keys
            .iter()
            .fold(None, |found, key| if key.hash.as_slice().ct_eq(&hash).into() { Some(key) } else { found });
        matching.cloned().map(Some).ok_or_else(|| Problem::new(Code::Unauthorized, "the token is not known"))
    }
}

fn presented(headers: &HeaderMap) -> Option<&str> {
    let text = |name: &str| headers.get(name)?.to_str().ok();
    let bearer = text(header::AUTHORIZATION.as_str())
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, secret)| secret);
    bearer.or_else(|| text(AWS_TOKEN_HEADER)).map(str::trim)
}
