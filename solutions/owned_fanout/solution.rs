//! One `JoinSet` owns every task, and one child token reaches every query.
//!
//! The set hands back tasks as they end, so the first failure is seen when it happens, and a task
//! is spawned only when a slot is free, so a long list costs no more than a short one. `gather`
//! may leave by any `?`: the one way out of `look_up_all` stops the rest and waits for them. If
//! the future is dropped, the guard and the set do the stopping in their destructors.

use std::num::NonZeroUsize;
use std::sync::Arc;

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// Each task returns the position of its id with its place.
type Lookups = JoinSet<Result<(usize, Place), LookupError>>;

pub async fn look_up_all(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    cancel: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    // A child hears the caller, and cancelling it does not reach the caller's other work.
    let stop = cancel.child_token();
    let guard = stop.clone().drop_guard();
    let mut lookups = Lookups::new();

    let result = gather(geo, ids, limit, &stop, &mut lookups).await;

    // The result is settled, so nothing that the others say from here on can replace it.
    drop(guard);
    lookups.shutdown().await;
    result
}

async fn gather(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    stop: &CancellationToken,
    lookups: &mut Lookups,
) -> Result<Vec<Place>, LookupError> {
    let mut found = Vec::with_capacity(ids.len());
    let mut waiting = ids.into_iter().enumerate();
    loop {
        for (position, id) in waiting.by_ref().take(limit.get() - lookups.len()) {
            if stop.is_cancelled() {
                return Err(LookupError::Cancelled);
            }
            let (geo, stop) = (geo.clone(), stop.clone());
            lookups.spawn(async move {
                let place = geo.look_up(&id, &stop).await?;
                Ok((position, place))
            });
        }
        // No `select!` is needed: a cancellation makes every running lookup return at once.
        let Some(joined) = lookups.join_next().await else {
            break;
        };
        // Nothing has been aborted yet, so a `JoinError` is a panic.
        found.push(joined.map_err(|_| LookupError::Panicked)??);
    }
    found.sort_by_key(|(position, _)| *position);
    Ok(found.into_iter().map(|(_, place)| place).collect())
}
