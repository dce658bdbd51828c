//! Reads a request's body within the limits on size, time and memory.

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::header;
use http_body_util::BodyExt;

use super::memory::Reservation;
use super::problem::{Code, Problem};
use super::state::App;

/// A whole body, decompressed. It counts against `in_flight_bytes` until `reservation` is dropped.
pub struct Payload {
    pub bytes: Bytes,
    pub reservation: Reservation,
}

impl FromRequest<App> for Payload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self, Problem> {
        // The decompression layer has taken the header off if it knew the encoding.
        if request.headers().get(header::CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
            return Err(Problem::new(Code::UnsupportedEncoding, "the only `Content-Encoding` that is read is gzip"));
        }
        let live = app.live();
        let (limit, patience) = (live.config.server.body_bytes, live.config.server.client_timeout_seconds.0);
        tokio::time::timeout(patience, read(request.into_body(), limit, app.memory.charge(0))).await.map_err(|_| {
            let seconds = patience.as_secs_f64();
            let detail = format!("the body did not arrive within {seconds} s (limit `client_timeout_seconds`)");
            Problem::new(Code::SlowClient, detail)
        })?
    }
}

async fn read(mut body: Body, limit: usize, mut reservation: Reservation) -> Result<Payload, Problem> {
    let too_large = || Problem::limit("body_bytes", format!("the body is larger than {limit} bytes"));
    let announced = usize::try_from(body.size_hint().lower()).ok().filter(|&bytes| bytes <= limit);
    let mut bytes = Vec::with_capacity(announced.ok_or_else(too_large)?);
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|error| Problem::bad_request(format!("the body cannot be read: {error}")))?;
        let Ok(chunk) = frame.into_data() else { continue };
        if bytes.len() + chunk.len() > limit {
            return Err(too_large());
        }
        // Only what has arrived is counted, so that a client cannot take room by announcing a size.
        reservation.grow(chunk.len())?;
        bytes.extend_from_slice(&chunk);
        // A compressed body yields megabytes without ever waiting for the socket.
        tokio::task::coop::consume_budget().await;
    }
    Ok(Payload { bytes: bytes.into(), reservation })
}
