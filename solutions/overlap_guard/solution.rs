//! ex10: one run at a time.
//!
//! The run is awaited in place, so there is no flag to get stuck and no task to leak: runs cannot
//! overlap, a stop waits for the one in progress, and a drop takes it along. The next tick is
//! worked out from the start and the present, so there is no backlog of ticks to catch up on.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

/// Tokio's timers are no finer than this.
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

/// Starts a run of `job` now and at every whole `period` from now, but skips each tick that comes
/// during a run. A run that panics is logged. Once `stop` is cancelled, starts no more runs, and
/// returns when none is in progress.
///
/// # Cancel safety
///
/// Dropping this future drops the run in progress.
pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, mut job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let period = period.max(SHORTEST_PERIOD);
    let start = Instant::now();
    // Looked at before every run, so it does not matter which branch wins a tie below.
    while !stop.is_cancelled() {
        // `job` is called inside the block, because the call itself can panic.
        let run = AssertUnwindSafe(async { job().await });
        if let Err(panic) = run.catch_unwind().await {
            tracing::error!(panic = message_of(&*panic), "a run panicked");
        }
        stop.run_until_cancelled(sleep(until_next_tick(start, period)))
            .await;
    }
}

/// More than zero, so that a run that takes no time does not start again on its own tick.
fn until_next_tick(start: Instant, period: Duration) -> Duration {
    let since_last_tick = start.elapsed().as_nanos() % period.as_nanos();
    period - Duration::from_nanos_u128(since_last_tick)
}

fn message_of(panic: &dyn Any) -> Option<&str> {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied())
}
