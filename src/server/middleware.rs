//! What every request passes through, in order.

use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::State;
use axum::http::{HeaderName, HeaderValue, Method, header};
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use tower_http::CompressionLevel;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::access::AWS_TOKEN_HEADER;
use super::memory::Reservation;
use super::observe::{REQUEST_ID, observe};
use super::problem::Problem;
use super::state::App;

/// A response past this size may not fit the socket's buffer, and so may be held for a slow reader.
const HELD_RESPONSE_BYTES: usize = 64 << 10;

/// A request meets the first layer first. They are one layer to the router, which boxes each that it is given.
pub fn wrap(routes: Router<App>, app: &App) -> Router {
    let worth_compressing = SizeAbove::new(1_024).and(NotForContentType::IMAGES);
    let layers = (
        from_fn_with_state(app.clone(), observe),
        cors(app.clone()),
        CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(worth_compressing),
        map_response_with_state(app.clone(), finish),
        CatchPanicLayer::custom(|_| Problem::internal().into_response()),
    );
    routes.layer(layers).with_state(app.clone())
}

fn cors(app: App) -> CorsLayer {
    let is_allowed = move |origin: &HeaderValue, _: &_| {
        app.live()
            .config
            .server
            .cors_origins
            .iter()
            .any(|allowed| allowed == "*" || origin == allowed.trim_end_matches('/'))
    };
    let aws_token = HeaderName::from_static(AWS_TOKEN_HEADER);
    CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(is_allowed))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, header::CONTENT_ENCODING, REQUEST_ID, aws_token])
        .expose_headers([header::RETRY_AFTER, REQUEST_ID])
        .max_age(std::time::Duration::from_secs(600))
}

async fn finish(State(app): State<App>, response: impl IntoResponse) -> Response {
    let mut response = response.into_response();
    // Reports quote users' text, which no browser may take for a page.
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if app.is_draining() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    match response.body().size_hint().exact().and_then(|size| usize::try_from(size).ok()) {
        Some(size) if size > HELD_RESPONSE_BYTES => {
            response.headers_mut().insert(header::CONTENT_LENGTH, size.into());
            response.map(|body| hold_until_sent(body, app.memory.charge(size)))
        }
        _ => response,
    }
}

/// The connection drops a body as soon as it has taken its bytes, so the bytes themselves carry the reservation.
fn hold_until_sent(body: Body, reservation: Reservation) -> Body {
    struct Held {
        bytes: Bytes,
        _reservation: Arc<Reservation>,
    }
    impl AsRef<[u8]> for Held {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    let reservation = Arc::new(reservation);
    let hold = move |bytes| Bytes::from_owner(Held { bytes, _reservation: reservation.clone() });
    Body::new(body.map_frame(move |frame| frame.map_data(&hold)))
}
