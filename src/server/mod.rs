//! The HTTP service.
//!
//! A route is one file under `routes/`. One that takes files extracts a [`submission::Submission`]; one with a
//! body of its own extracts a [`caller::Caller`] and reads a [`payload::Payload`]. Both run the core through
//! [`caller::Caller::run`], and refuse with a [`problem::Problem`].

mod access;
mod caller;
mod connection;
mod gzip;
mod lifecycle;
mod memory;
mod metrics;
mod middleware;
mod observe;
mod openapi;
mod payload;
mod problem;
mod routes;
mod signals;
mod state;
mod submission;
mod work;

pub use lifecycle::serve;
pub use observe::start_logging;

/// The whole service without a socket.
#[cfg(fuzzing)]
pub fn in_process(config: crate::config::Config) -> Result<axum::Router, String> {
    Ok(middleware::wrap(routes::router(), &state::Service::new(config)?))
}
