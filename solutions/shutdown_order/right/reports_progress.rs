//! Logs while it waits, and closes the store in a task of its own.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio::time::sleep;

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop();
    let mut over = std::pin::pin!(sleep(grace));
    let drain = loop {
        tokio::select! {
            biased;
            _ = jobs.done() => break Drain::Clean,
            () = &mut over => break Drain::TimedOut,
            () = sleep(Duration::from_secs(1)) => tracing::debug!("still waiting for jobs"),
        }
    };
    let mut closing = tokio::task::JoinSet::new();
    closing.spawn(async move { service.store.close().await });
    while let Some(closed) = closing.join_next().await {
        closed??;
    }
    Ok(drain)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = Signal::terminate()?;
    let mut interrupt = Signal::interrupt()?;
    Ok(async move {
        let name = tokio::select! {
            () = terminate.recv() => "SIGTERM",
            () = interrupt.recv() => "SIGINT",
        };
        tracing::info!(name, "shutting down");
    })
}
