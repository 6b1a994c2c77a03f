//! Closing the semaphore lets in every task that waits, since none looks at the error.

use std::num::NonZeroUsize;
use std::sync::Arc;

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub async fn look_up_all(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    cancel: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    if cancel.is_cancelled() {
        return Err(LookupError::Cancelled);
    }
    let stop = CancellationToken::new();
    let _guard = stop.clone().drop_guard();
    let slots = Arc::new(Semaphore::new(limit.get()));
    let mut places = vec![None; ids.len()];
    let mut tasks = JoinSet::new();
    for (position, id) in ids.into_iter().enumerate() {
        let (geo, stop, slots) = (geo.clone(), stop.clone(), slots.clone());
        tasks.spawn(async move {
            let _slot = slots.acquire().await;
            (position, geo.look_up(&id, &stop).await)
        });
    }
    let error = loop {
        tokio::select! {
            () = cancel.cancelled() => break LookupError::Cancelled,
            joined = tasks.join_next() => match joined {
                Some(Ok((position, Ok(place)))) => places[position] = Some(place),
                Some(Ok((_, Err(error)))) => break error,
                Some(Err(_)) => break LookupError::Panicked,
                None => return Ok(places.into_iter().flatten().collect()),
            },
        }
    };
    slots.close();
    stop.cancel();
    while tasks.join_next().await.is_some() {}
    Err(error)
}
