//! The reference for ex5.
//!
//! There are two signals: "stop accepting" ends with the root, and "stop now" outlives it, so that
//! requests in flight can finish. Both graces count from one instant, so that the steps share the
//! total. And there is one way out, through `shut_down`, so that the store is closed on every path.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, anyhow};
use support::{CancelGuard, Context, Drain, Jobs, Server};
use tokio::time::{Instant, timeout};

pub struct Planner {
    /// Ends when the process is asked to stop.
    pub root: Context,
    pub server: Arc<dyn Server>,
    pub jobs: Arc<dyn Jobs>,
    /// How long requests in flight may go on, from the start of the shutdown.
    pub request_grace: Duration,
    /// How long the shutdown may wait in all, from its start.
    pub total_grace: Duration,
}

/// Runs the server and the jobs until `root` ends or the server does, then shuts both down.
///
/// # Cancel safety
///
/// Dropping the future tells requests and jobs to stop, but leaves the store open.
pub async fn run(planner: Planner) -> anyhow::Result<Drain> {
    // "Stop accepting" ends with the root. "Stop now" must outlive it, and keeps only its values.
    let (running, _stop_running) = planner.root.with_cancel();
    let (requests, stop_now) = planner.root.without_cancel().with_cancel();
    planner.jobs.start(running.clone());
    let mut serving = planner.server.serve(running, requests);

    // Borrowed, so that losing the race does not drop the server.
    let returned = tokio::select! {
        _ = planner.root.done() => None,
        result = &mut serving => Some(result),
    };
    let began = Instant::now();
    let left = || planner.total_grace.saturating_sub(began.elapsed());

    // No `?` from here to `shut_down`: the store is closed on every path.
    let served = match returned {
        None => drain(serving, &stop_now, planner.request_grace, left).await,
        // An idle server returns the instant the root ends, and can win the race.
        Some(Ok(())) if planner.root.err().is_some() => Ok(Drain::Clean),
        Some(Ok(())) => Err(anyhow!("it stopped unasked")),
        Some(Err(error)) => Err(error),
    };
    let closed = planner.jobs.shut_down(left()).await;

    Ok(match (served.context("the server failed")?, closed?) {
        (Drain::Clean, Drain::Clean) => Drain::Clean,
        _ => Drain::TimedOut,
    })
}

/// Waits for the server: first for requests to finish, then for the cancelled ones to let go.
async fn drain(
    mut serving: impl Future<Output = anyhow::Result<()>> + Unpin,
    stop_now: &CancelGuard,
    request_grace: Duration,
    left: impl Fn() -> Duration,
) -> anyhow::Result<Drain> {
    if let Ok(result) = timeout(request_grace.min(left()), &mut serving).await {
        return result.map(|()| Drain::Clean);
    }
    stop_now.cancel();
    // Cancelling only asks. A request may still be using the store, or may never listen.
    if let Ok(result) = timeout(left(), serving).await {
        result?;
    }
    Ok(Drain::TimedOut)
}
