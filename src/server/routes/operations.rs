//! Probes and metrics. They need no token and never wait for a worker.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use crate::server::problem::Problem;
use crate::server::state::App;

const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Liveness
#[utoipa::path(
    get, path = "/healthz", tag = "Operations",
    responses((status = 200, description = "The process answers, however busy it is.", body = String, example = "ok\n")),
)]
pub async fn healthz() -> &'static str {
    "ok\n"
}

/// Readiness
#[utoipa::path(
    get, path = "/readyz", tag = "Operations",
    responses(
        (status = 200, description = "The service wants requests.", body = String, example = "ready\n"),
        (status = 503, description = "The service has been told to stop.", body = String, example = "draining\n"),
    ),
)]
pub async fn readyz(State(app): State<App>) -> (StatusCode, &'static str) {
    if app.is_draining() { (StatusCode::SERVICE_UNAVAILABLE, "draining\n") } else { (StatusCode::OK, "ready\n") }
}

/// Prometheus metrics
#[utoipa::path(
    get, path = "/metrics", tag = "Operations",
    responses((status = 200, description = "The metrics.", body = String, content_type = "application/openmetrics-text")),
)]
pub async fn metrics(State(app): State<App>) -> Result<impl IntoResponse, Problem> {
    let text = crate::server::metrics::render(&app).map_err(|_| Problem::internal())?;
    Ok(([(header::CONTENT_TYPE, OPENMETRICS)], text))
}
