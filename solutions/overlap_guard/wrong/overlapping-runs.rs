//! Every tick spawns a run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use tokio::task::{JoinError, JoinSet};
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;

pub async fn run_every<F, Fut>(period: Duration, stop: CancellationToken, mut job: F)
where
    F: FnMut() -> Fut + Send + 'static,
    Fut: Future<Output = ()> + Send + 'static,
{
    let mut ticks = interval(period.max(Duration::from_millis(1)));
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut running = JoinSet::new();
    loop {
        tokio::select! {
            biased;
            () = stop.cancelled() => break,
            Some(outcome) = running.join_next() => report(outcome),
            _ = ticks.tick() => {
                {
                    match catch_unwind(AssertUnwindSafe(&mut job)) {
                        Ok(run) => drop(running.spawn(run)),
                        Err(_) => tracing::error!("the job panicked as it started"),
                    }
                }
            }
        }
    }
    while let Some(outcome) = running.join_next().await {
        report(outcome);
    }
}

fn report(outcome: Result<(), JoinError>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "a run failed");
    }
}
