//! A tick counts as missed only if it is half a period late.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::{Instant, interval};
use tokio_util::sync::CancellationToken;

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, mut job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let mut free_since = Instant::now();
    let mut ticks = interval(period.max(Duration::from_millis(1)));
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
    loop {
        let due = tokio::select! {
            biased;
            () = stop.cancelled() => return,
            due = ticks.tick() => due,
        };
        if free_since.duration_since(due) > period / 2 {
            tracing::warn!("skipped a tick");
            continue;
        }
        let outcome = AssertUnwindSafe(async { job().await }).catch_unwind().await;
        if outcome.is_err() {
            tracing::error!("the job panicked");
        }
        free_since = Instant::now();
    }
}
