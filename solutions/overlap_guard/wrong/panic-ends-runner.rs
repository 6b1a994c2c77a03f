//! Nothing catches a panic.

use std::time::Duration;

use tokio::time::{Instant, interval};
use tokio_util::sync::CancellationToken;

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, mut job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let mut free_since = Instant::now();
    let mut ticks = interval(period.max(Duration::from_millis(1)));
    loop {
        let due = tokio::select! {
            biased;
            () = stop.cancelled() => return,
            due = ticks.tick() => due,
        };
        if due < free_since {
            tracing::warn!("skipped a tick");
            continue;
        }
        job().await;
        free_since = Instant::now();
    }
}
