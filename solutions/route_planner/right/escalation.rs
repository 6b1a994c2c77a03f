//! One race: the server against a future that escalates, step by step, once the root has ended.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::future::{Either, select};
use support::{Context, Drain, Jobs, Server};
use tokio::time::{Instant, sleep};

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

pub async fn run(p: Planner) -> anyhow::Result<Drain> {
    if p.root.err().is_some() {
        return p.jobs.shut_down(p.total_grace).await;
    }
    let (first, _first) = p.root.with_cancel();
    let (second, stop_now) = p.root.without_cancel().with_cancel();
    let asked = OnceLock::new();
    let escalate = Box::pin(async {
        first.done().await;
        asked.get_or_init(Instant::now);
        let patience = p.request_grace.min(p.total_grace);
        sleep(patience).await;
        stop_now.cancel();
        sleep(p.total_grace - patience).await;
    });
    p.jobs.start(first.clone());
    let serving = p.server.serve(first.clone(), second.clone());
    let served = match select(escalate, serving).await {
        Either::Left(_) => Ok(()),
        Either::Right((Ok(()), _)) if first.err().is_none() => Err(anyhow::anyhow!("no server")),
        Either::Right((result, _)) => result,
    };

    let spent = asked.get().map_or(Duration::ZERO, Instant::elapsed);
    let jobs = p.jobs.shut_down(p.total_grace.saturating_sub(spent)).await;
    served?;
    let jobs = jobs?;
    Ok(if second.err().is_some() {
        Drain::TimedOut
    } else {
        jobs
    })
}
