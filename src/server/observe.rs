//! One log line and one count for each request. Neither holds anything of its body, path, query or token.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method};
use axum::middleware::Next;
use axum::response::Response;
use tracing_subscriber::filter::LevelFilter;

use super::problem::Code;
use super::state::App;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// The status under which nginx, and so most dashboards, know a client that hung up.
const CLIENT_HUNG_UP: u16 = 499;

/// Routes that machines poll. They are logged at `debug` only.
const POLLED: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// Sends JSON lines to standard error.
pub fn start_logging(level: LevelFilter) {
    let lines = tracing_subscriber::fmt().json().flatten_event(true).with_target(false);
    lines.with_max_level(level).with_writer(std::io::stderr).log_internal_errors(false).init();
    // A panic's message may quote the template that caused it, so only its place is logged.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "panic")));
}

/// Where the extractor that checks the token leaves its name for the log.
#[derive(Clone, Default)]
pub struct TokenName(Arc<OnceLock<String>>);

impl TokenName {
    pub fn record(parts: &Parts, name: &str) {
        if let Some(Self(slot)) = parts.extensions.get() {
            slot.get_or_init(|| name.to_owned());
        }
    }
}

/// The request's id, for routes that repeat it in their body.
#[derive(Clone)]
pub struct RequestId(HeaderValue);

impl RequestId {
    pub fn as_str(&self) -> &str {
        self.0.to_str().unwrap_or_default()
    }
}

/// Written when it is dropped, so that a request whose client hung up is recorded too.
struct Record {
    app: App,
    id: HeaderValue,
    method: Method,
    route: Option<MatchedPath>,
    token: TokenName,
    started: Instant,
    status: u16,
    refusal: Option<Code>,
}

pub async fn observe(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let mut record = Record {
        app,
        id: request_id(request.headers()),
        method: request.method().clone(),
        route: request.extensions().get().cloned(),
        token: TokenName::default(),
        started: Instant::now(),
        status: CLIENT_HUNG_UP,
        refusal: None,
    };
    request.extensions_mut().insert(record.token.clone());
    request.extensions_mut().insert(RequestId(record.id.clone()));
    let mut response = next.run(request).await;
    record.status = response.status().as_u16();
    record.refusal = response.extensions().get().copied();
    response.headers_mut().insert(REQUEST_ID, record.id.clone());
    response
}

impl Drop for Record {
    fn drop(&mut self) {
        let route = self.route.as_ref().map_or("unmatched", MatchedPath::as_str);
        let code = self.refusal.and_then(|code| serde_json::to_value(code).ok());
        let code = code.as_ref().and_then(|code| code.as_str());
        let duration = self.started.elapsed();
        self.app.metrics.count_request(route, self.status, code, duration);
        if POLLED.contains(&route) && !tracing::enabled!(tracing::Level::DEBUG) {
            return;
        }
        tracing::info!(
            request_id = self.id.to_str().unwrap_or_default(),
            method = self.method.as_str(),
            route,
            status = self.status,
            code,
            token = self.token.0.get(),
            duration_ms = duration.as_micros() as f64 / 1e3,
            "request"
        );
    }
}

/// The id that a proxy or the client gave, if it is a plain one, or else a new one.
fn request_id(headers: &HeaderMap) -> HeaderValue {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(getrandom::u64().unwrap_or_default()));
    let is_plain = |id: &&HeaderValue| {
        (1..=64).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
    };
    headers.get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(|| NEXT.fetch_add(1, Ordering::Relaxed).into())
}
