//! Never run. It calls the generic functions that most answers call, so that their code exists.
//!
//! rustc reuses what a crate upstream has instantiated. An exercise's facade includes this file, so
//! it may name only crates that every answer has.

use std::pin::Pin;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

type Boxed = Pin<Box<dyn Future<Output = ()> + Send>>;

pub fn instantiate(work: Boxed, limit: Duration, stop: CancellationToken) -> Boxed {
    Box::pin(async move {
        let mut tasks = JoinSet::new();
        tasks.spawn(async {});
        let owned = AbortOnDropHandle::new(tokio::spawn(async {}));
        let mut ticks = tokio::time::interval(limit);
        tokio::select! {
            Err(error) = owned => tracing::error!(%error, "a task failed"),
            _ = tokio::time::timeout(limit, work) => {}
            _ = tasks.join_next() => {}
            _ = ticks.tick() => {}
            () = stop.cancelled() => {}
        }
    })
}
