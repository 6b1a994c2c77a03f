//! The job sits behind a lock, which is the guard: a tick that cannot take it is skipped.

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
        last = Some(AbortOnDropHandle::new(run));
    }
    reap(last).await;
}

async fn reap(run: Option<AbortOnDropHandle<()>>) {
    if let Some(run) = run
        && let Err(error) = run.await
    {
        tracing::error!(%error);
    }
}
