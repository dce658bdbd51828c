//! One client's connection, and the clock that ends it when the client is too slow.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, watch};

use super::state::App;

/// The most that a request's line and headers may take.
const BUFFER_BYTES: usize = 64 << 10;

/// How often the clock is read.
const TICK: Duration = Duration::from_secs(1);

/// How long the rest of a refused body is read and dropped. To close at once would reset the connection,
/// and a client that is still sending would never see the refusal.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Between requests.
    Idle,
    /// The client owes a request's headers.
    Receiving,
    /// A route has the request, and has its own limits on time.
    Serving,
    /// The client has a response to read.
    Sending,
}

/// The connection's phase, and since when.
struct Clock(Mutex<(Phase, Instant)>);

impl Clock {
    fn read(&self) -> (Phase, Instant) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn enter(&self, phase: Phase) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (phase, Instant::now());
    }

    fn advance(&self, from: Phase, to: Phase) {
        if self.read().0 == from {
            self.enter(to);
        }
    }

    /// When all connections are taken, those that do nothing make way, so that probes and others get through.
    fn has_run_out(&self, app: &App, is_crowded: bool) -> bool {
        let ((phase, since), live) = (self.read(), app.live());
        let allowed = match phase {
            Phase::Serving => return false,
            Phase::Idle | Phase::Receiving if is_crowded => TICK,
            Phase::Idle => live.config.server.idle_seconds.0,
            Phase::Receiving | Phase::Sending => live.config.server.client_timeout_seconds.0,
        };
        since.elapsed() >= allowed
    }
}

/// Serves requests until the client leaves or runs out of time, or `closing` changes and the current one is answered.
pub async fn serve(
    mut stream: TcpStream,
    place: OwnedSemaphorePermit,
    router: Router,
    app: App,
    mut closing: watch::Receiver<()>,
) {
    let (clock, router) = (&Clock(Mutex::new((Phase::Receiving, Instant::now()))), TowerToHyperService::new(router));
    let service = service_fn(|request| {
        clock.enter(Phase::Serving);
        let response = router.call(request);
        async move { response.await.inspect(|_| clock.enter(Phase::Sending)) }
    });
    {
        let io = TokioIo::new(Timed { stream: &mut stream, clock });
        let mut http = http1::Builder::new();
        let mut connection =
            pin!(http.header_read_timeout(None).max_buf_size(BUFFER_BYTES).serve_connection(io, service));
        let mut ticks = tokio::time::interval_at((Instant::now() + TICK).into(), TICK);
        loop {
            tokio::select! {
                biased;
                _ = connection.as_mut() => break,
                Ok(()) = closing.changed() => connection.as_mut().graceful_shutdown(),
                _ = ticks.tick() => {
                    if clock.has_run_out(&app, place.semaphore().available_permits() == 0) {
                        return;
                    }
                }
            }
        }
    }
    // However the lingering ends, all that is left is to close.
    let _ = tokio::time::timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// A socket that moves the clock on as bytes come and go.
struct Timed<'a> {
    stream: &'a mut TcpStream,
    clock: &'a Clock,
}

impl AsyncRead for Timed<'_> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let outcome = ready!(Pin::new(&mut self.stream).poll_read(context, buffer));
        self.clock.advance(Phase::Idle, Phase::Receiving);
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for Timed<'_> {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.clock.advance(Phase::Idle, Phase::Sending);
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper flushes the socket once it has written all that it holds.
    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.clock.advance(Phase::Sending, Phase::Idle);
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
