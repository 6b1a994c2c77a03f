//! The wait is cast to 64 bits of nanoseconds.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, mut job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let period = period.max(SHORTEST_PERIOD);
    let start = Instant::now();
    while !stop.is_cancelled() {
        let run = AssertUnwindSafe(async { job().await });
        if let Err(panic) = run.catch_unwind().await {
            tracing::error!(panic = message_of(&*panic), "a run panicked");
        }
        stop.run_until_cancelled(sleep(until_next_tick(start, period)))
            .await;
    }
}

fn until_next_tick(start: Instant, period: Duration) -> Duration {
    let wait = period.as_nanos() - start.elapsed().as_nanos() % period.as_nanos();
    Duration::from_nanos(wait as u64)
}

fn message_of(panic: &dyn Any) -> Option<&str> {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied())
}
