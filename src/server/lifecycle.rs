//! The service's life: it listens, reloads on SIGHUP, and drains on SIGTERM.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

use super::signals::{Signal, Signals};
use super::state::{App, Service};
use super::{connection, middleware, routes};
use crate::config::{Config, STACK_BYTES};

type Error = Box<dyn std::error::Error + Send + Sync>;

/// Serves until a signal ends it. `load` gives the config, now and at each reload.
pub fn serve(load: impl Fn() -> Result<Config, Error>) -> Result<(), Error> {
    let app = Service::new(load()?)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        // These threads only move bytes. Validations run on the blocking ones.
        .worker_threads(crate::cores().div_ceil(4))
        .max_blocking_threads(app.workers.threads())
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(run(&app, load));
    runtime.shutdown_background();
    outcome
}

async fn run(app: &App, load: impl Fn() -> Result<Config, Error>) -> Result<(), Error> {
    let mut signals = Signals::listen()?;
    let address = app.live().config.server.listen;
    let listener = TcpListener::bind(address).await.map_err(|error| format!("cannot listen on {address}: {error}"))?;
    let (address, version) = (listener.local_addr()?, env!("CARGO_PKG_VERSION"));
    let (close, closing) = watch::channel(());
    let accepting = tokio::spawn(accept(listener, middleware::wrap(routes::router(), app), app.clone(), closing));
    tracing::info!(%address, version, registry = app.registry.date(), workers = app.workers.count(), "listening");

    let notice = loop {
        match signals.next().await {
            Signal::Reload => reload(app, &load),
            Signal::Drain => break app.live().config.server.drain_seconds.0,
            Signal::Interrupt => break Duration::ZERO,
        }
    };
    app.start_draining();
    tracing::info!("draining");
    let drain = async {
        tokio::time::sleep(notice).await;
        accepting.abort();
        close.send_replace(());
        // Each connection holds a receiver, and ends within its own limits on time.
        close.closed().await;
    };
    let second_signal = async { while let Signal::Reload = signals.next().await {} };
    tokio::select! {
        () = drain => tracing::info!("stopped"),
        () = second_signal => tracing::warn!("stopped by a second signal, without waiting for requests"),
    }
    Ok(())
}

fn reload(app: &App, load: impl Fn() -> Result<Config, Error>) {
    match load().and_then(|config| Ok(app.reload(config)?)) {
        Ok(()) => {
            app.metrics.count_reload("applied");
            tracing::info!("reloaded");
        }
        Err(error) => {
            app.metrics.count_reload("failed");
            tracing::error!(%error, "reload failed; the old config stays in force");
        }
    }
}

async fn accept(listener: TcpListener, router: Router, app: App, closing: watch::Receiver<()>) {
    let places = Arc::new(Semaphore::new(app.live().config.server.connections.get() as usize));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                // It fails only on a socket that is closed already, which the first read will find.
                let _ = stream.set_nodelay(true);
                tokio::spawn(connection::serve(stream, place, router.clone(), app.clone(), closing.clone()));
            }
            Err(error) => {
                // Most likely the process is out of file descriptors, and trying again at once would spin.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}
