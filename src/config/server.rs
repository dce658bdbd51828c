//! The `server` section of the config file.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

use super::{SigningSecret, Token};

/// The `server` section of the config file.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The address to listen on. Any but a loopback address needs `tokens` or `allow_anonymous`.
    pub listen: SocketAddr,
    /// The tokens that may use the service. `stackvet token` mints one.
    pub tokens: Vec<Token>,
    /// Serve callers who have no token, on any address.
    pub allow_anonymous: bool,
    /// The origins whose pages may call the service, such as `https://portal.example.com`, or `*` for all.
    pub cors_origins: Vec<String>,
    /// Turns `POST /v1/slack` on. It comes from the environment or a file of its own, never from the config file.
    #[serde(skip)]
    pub slack_signing_secret: Option<SigningSecret>,
    /// Bytes in one request's body, and in the files that it unpacks to.
    pub body_bytes: usize,
    /// Bytes that a tar archive may inflate to, counting the files that are passed over.
    pub archive_bytes: u64,
    /// Bytes in an envelope's `parameter_sets`, and likewise in its `regions` and its `inventory`.
    pub inline_bytes: usize,
    /// Bytes that one request's files may take once they are parsed.
    pub tree_bytes: usize,
    /// Bytes of all the requests and responses that are held at one time.
    pub in_flight_bytes: usize,
    /// Validations that run at one time. By default, two for each core and at least four.
    pub workers: Option<NonZeroU16>,
    /// Requests that may wait for a worker.
    pub queue: u16,
    /// Connections that may be open at one time.
    pub connections: NonZeroU32,
    /// How long one validation may run.
    pub deadline_seconds: Seconds,
    /// How long a client may take to send its headers, to send its body, and to read the response.
    pub client_timeout_seconds: Seconds,
    /// How long a connection is kept between requests. Keep it above the idle timeout of any proxy in front.
    pub idle_seconds: Seconds,
    /// How long new requests are still served after SIGTERM, while load balancers notice that `/readyz` is off.
    pub drain_seconds: Seconds,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            tokens: Vec::new(),
            allow_anonymous: false,
            cors_origins: Vec::new(),
            slack_signing_secret: None,
            body_bytes: 32 << 20,
            archive_bytes: 256 << 20,
            inline_bytes: 2 << 20,
            tree_bytes: 160 << 20,
            in_flight_bytes: 96 << 20,
            workers: None,
            queue: 256,
            connections: const { NonZeroU32::new(1_000).unwrap() },
            deadline_seconds: Seconds::whole(10),
            client_timeout_seconds: Seconds::whole(30),
            idle_seconds: Seconds::whole(620),
            drain_seconds: Seconds::whole(2),
        }
    }
}

impl Settings {
    /// With more workers than cores, a quick request shares a core with a slow one and does not wait behind it.
    pub fn worker_count(&self) -> usize {
        self.workers.map_or((2 * crate::cores()).max(4), |workers| workers.get().into())
    }

    /// The first setting that differs in `new` and is read only at start-up.
    pub fn needs_restart_for(&self, new: &Self) -> Option<&'static str> {
        let changes = [
            ("listen", self.listen != new.listen),
            ("in_flight_bytes", self.in_flight_bytes != new.in_flight_bytes),
            ("workers", self.workers != new.workers),
            ("queue", self.queue != new.queue),
            ("connections", self.connections != new.connections),
        ];
        changes.into_iter().find(|&(_, has_changed)| has_changed).map(|(name, _)| name)
    }
}

/// A number of seconds, up to a day. It may have a fraction.
#[derive(Clone, Copy, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl Seconds {
    const fn whole(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if !(0.0..=86_400.0).contains(&seconds) {
            return Err("expected a number of seconds from 0 to 86400");
        }
        Ok(Self(Duration::from_secs_f64(seconds)))
    }
}

impl std::str::FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}
