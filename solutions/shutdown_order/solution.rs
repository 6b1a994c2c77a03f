//! The reference for ex4.
//!
//! Each step makes the next one safe: cancelling tells jobs to finish, stopping lets no new one
//! start, and the store closes only once they are done or the grace is over. The grace is a plain
//! timer, since every child of the root has just ended. The signals are set up before the future is
//! made, so one that comes before the first poll is not lost.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio::time::timeout;

/// What `main` holds while the service runs.
pub struct Service {
    /// Every job's context descends from this one.
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

/// Cancels the root, stops the scheduler, waits for running jobs for at most `grace`, and then
/// closes the store. Says whether the jobs ended in time, unless closing fails.
pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    // First, so that a tick that slips in before `stop` starts a run with nothing left to do.
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop();

    // A plain timer, since any child of the root has ended with it. `timeout` looks at the jobs
    // before the clock, so with none running even a zero grace is clean.
    let drain = match timeout(grace, jobs.done()).await {
        Ok(_) => Drain::Clean,
        Err(_) => Drain::TimedOut,
    };

    // On both paths, and with no limit: what the jobs saved is safe only once it is flushed.
    service.store.close().await.context("closing the store")?;
    Ok(drain)
}

/// Listens for SIGTERM and SIGINT from this call on. The future is ready once either has come.
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    // Outside the async block, which runs only once it is polled.
    let mut terminate = Signal::terminate()?;
    let mut interrupt = Signal::interrupt()?;
    Ok(async move {
        tokio::select! {
            () = terminate.recv() => {}
            () = interrupt.recv() => {}
        }
    })
}
