//! The guard is released as soon as the run has started.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let job = Arc::new(Mutex::new(job));
    let mut ticks = interval(period.max(Duration::from_millis(1)));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut runs = Vec::new();
    loop {
        tokio::select! {
            _ = ticks.tick() => {}
            () = stop.cancelled() => {}
        }
        if stop.is_cancelled() {
            break;
        }
        let Ok(mut job) = Arc::clone(&job).try_lock_owned() else {
            continue;
        };

        let run = tokio::spawn(async move {
            let run = job();
            drop(job);
            run.await
        });
        runs.push(AbortOnDropHandle::new(run));
    }
    for run in runs {
        reap(Some(run)).await;
    }
}

async fn reap(run: Option<AbortOnDropHandle<()>>) {
    if let Some(run) = run
        && let Err(error) = run.await
    {
        tracing::error!(%error);
    }
}
