//! Returns the error from closing, though the server had failed before it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, anyhow};
use support::{CancelGuard, Context, Drain, Jobs, Server};
use tokio::time::{Instant, timeout};

pub struct Planner {
    pub root: Context,
    pub server: Arc<dyn Server>,
    pub jobs: Arc<dyn Jobs>,
    pub request_grace: Duration,
    pub total_grace: Duration,
}

pub async fn run(planner: Planner) -> anyhow::Result<Drain> {
    let (running, _stop_running) = planner.root.with_cancel();
    let (requests, stop_now) = planner.root.without_cancel().with_cancel();
    planner.jobs.start(running.clone());
    let mut serving = planner.server.serve(running, requests);

    let returned = tokio::select! {
        _ = planner.root.done() => None,
        result = &mut serving => Some(result),
    };
    let began = Instant::now();
    let left = || planner.total_grace.saturating_sub(began.elapsed());

    let served = match returned {
        None => drain(serving, &stop_now, planner.request_grace, left).await,
        Some(Ok(())) if planner.root.err().is_some() => Ok(Drain::Clean),
        Some(Ok(())) => Err(anyhow!("it stopped unasked")),
        Some(Err(error)) => Err(error),
    };
    let closed = planner.jobs.shut_down(left()).await?;

    Ok(match (served.context("the server failed")?, closed) {
        (Drain::Clean, Drain::Clean) => Drain::Clean,
        _ => Drain::TimedOut,
    })
}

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
    if let Ok(result) = timeout(left(), serving).await {
        result?;
    }
    Ok(Drain::TimedOut)
}
