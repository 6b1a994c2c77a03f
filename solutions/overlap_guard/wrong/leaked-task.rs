//! A plain `JoinHandle` lets the run outlive a drop.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let job = Arc::new(Mutex::new(job));
    let mut ticks = interval(period.max(Duration::from_millis(1)));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut last = None;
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
        reap(last.take()).await;
        let run = tokio::spawn(async move { job().await });
        last = Some(run);
    }
    reap(last).await;
}

async fn reap(run: Option<tokio::task::JoinHandle<()>>) {
    if let Some(run) = run
        && let Err(error) = run.await
    {
        tracing::error!(%error);
    }
}
