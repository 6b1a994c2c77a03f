//! Aborts nothing. Workers take ids from the back of a queue until the token tells them to stop,
//! and a worker that leaves in any unplanned way cancels it.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio_util::sync::CancellationToken;

pub async fn look_up_all(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    cancel: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let mut places = vec![None; ids.len()];
    let queue = Arc::new(Mutex::new(ids));
    let workers: Vec<_> = (0..limit.get())
        .map(|_| tokio::spawn(work(geo.clone(), queue.clone(), stop.clone())))
        .collect();

    let mut errors = Vec::new();
    for worker in workers {
        match worker.await.unwrap_or(Err(LookupError::Panicked)) {
            Ok(found) => {
                for (position, place) in found {
                    places[position] = Some(place);
                }
            }
            Err(error) => errors.push(error),
        }
    }
    errors.sort_by_key(|error| *error == LookupError::Cancelled);
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None => Ok(places.into_iter().flatten().collect()),
    }
}

async fn work(
    geo: Arc<dyn Locator>,
    queue: Arc<Mutex<Vec<String>>>,
    stop: CancellationToken,
) -> Result<Vec<(usize, Place)>, LookupError> {
    let stop_the_others = stop.clone().drop_guard();
    let take = || {
        let mut queue = queue.lock().unwrap();
        queue.pop().map(|id| (queue.len(), id))
    };
    let mut found = Vec::new();
    while let Some((position, id)) = take() {
        if stop.is_cancelled() {
            return Err(LookupError::Cancelled);
        }
        found.push((position, geo.look_up(&id, &stop).await?));
    }
    stop_the_others.disarm();
    Ok(found)
}
