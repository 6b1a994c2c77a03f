//! ex10: one run at a time. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex10`.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

/// Starts a run of `job` now and at every whole `period` from now, but skips each tick that comes
/// during a run. A run that panics is logged. Once `stop` is cancelled, starts no more runs, and
/// returns when none is in progress.
pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let _ = (period, stop, job);
    todo!("run the job on the ticks, one run at a time")
}
