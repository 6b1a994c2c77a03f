//! The server is a task of its own, the root is its `accepting`, and the limits are contexts.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use support::{Context, Drain, Jobs, Server};
use tokio_util::task::AbortOnDropHandle;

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

pub async fn run(planner: Planner) -> anyhow::Result<Drain> {
    let Planner {
        root,
        server,
        jobs,
        request_grace,
        total_grace,
    } = planner;
    let (requests, stop_now) = root.without_cancel().with_cancel();
    let (job_root, stop_jobs) = root.with_cancel();
    let accepting = root.clone();
    let mut task = AbortOnDropHandle::new(tokio::spawn(async move {
        server.serve(accepting.clone(), requests).await?;
        ensure!(accepting.err().is_some(), "the server quit");
        Ok(())
    }));
    jobs.start(job_root);

    let mut joined = tokio::select! {
        joined = &mut task => Some(joined),
        _ = root.done() => None,
    };
    stop_jobs.cancel();
    let (total, _total) = Context::background().with_timeout(total_grace);
    let (polite, _polite) = total.with_timeout(request_grace);
    let mut cut = false;
    for limit in [polite, total.clone()] {
        if joined.is_none() {
            tokio::select! {
                result = &mut task => joined = Some(result),
                _ = limit.done() => {
                    stop_now.cancel();
                    cut = true;
                }
            }
        }
    }

    let closed = jobs
        .shut_down(total.remaining().unwrap_or(total_grace))
        .await;
    match joined {
        Some(Ok(Err(error))) => Err(anyhow!("server: {error}")),
        Some(Err(panic)) => Err(panic.into()),
        _ if cut => closed.and(Ok(Drain::TimedOut)),
        _ => closed,
    }
}
