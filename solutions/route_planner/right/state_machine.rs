//! A loop over phases, with contexts that are cut loose from the root and cancelled by hand.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use support::{Context, Drain, Jobs, Server};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

const YEAR: Duration = Duration::from_hours(365 * 24);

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

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    Draining,
    Cutting,
}

pub async fn run(planner: Planner) -> anyhow::Result<Drain> {
    let values = planner.root.without_cancel();
    let (accepting, stop_accepting) = values.with_cancel();
    let (requests, stop_requests) = values.with_cancel();
    let (job_root, stop_jobs) = values.with_cancel();
    let total = planner.total_grace.min(YEAR);
    let mut tasks = JoinSet::new();
    let server = planner.server.clone();
    tasks.spawn(async move { server.serve(accepting, requests).await });
    planner.jobs.start(job_root);

    let (mut phase, mut began) = (Phase::Running, Instant::now());
    let served = loop {
        tokio::select! {
            _ = planner.root.done(), if phase == Phase::Running => {
                (phase, began) = (Phase::Draining, Instant::now());
                stop_accepting.cancel();
                stop_jobs.cancel();
            }
            () = sleep_until(began + planner.request_grace.min(total)), if phase == Phase::Draining => {
                phase = Phase::Cutting;
                stop_requests.cancel();
            }
            () = sleep_until(began + total), if phase == Phase::Cutting => break Ok(()),
            Some(joined) = tasks.join_next() => {
                let result = joined.unwrap_or_else(|panic| Err(panic.into()));
                if phase != Phase::Running {
                    break result;
                }
                began = Instant::now();
                break result.and(Err(anyhow!("the server stopped by itself")));
            }
        }
    };
    tasks.shutdown().await;

    let left = (began + total).saturating_duration_since(Instant::now());
    match (served, planner.jobs.shut_down(left).await) {
        (Err(error), _) | (_, Err(error)) => Err(error),
        (_, Ok(_)) if phase == Phase::Cutting => Ok(Drain::TimedOut),
        (_, drain) => drain,
    }
}
