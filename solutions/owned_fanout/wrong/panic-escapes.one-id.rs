//! A short cut for one id has no task to catch a panic.

use std::num::NonZeroUsize;
use std::sync::Arc;

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

type Lookups = JoinSet<Result<(usize, Place), LookupError>>;

pub async fn look_up_all(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    cancel: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    let stop = cancel.child_token();
    let guard = stop.clone().drop_guard();
    if let ([id], false) = (&ids[..], stop.is_cancelled()) {
        return Ok(vec![geo.look_up(id, &stop).await?]);
    }
    let mut lookups = Lookups::new();

    let result = gather(geo, ids, limit, &stop, &mut lookups).await;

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
        let Some(joined) = lookups.join_next().await else {
            break;
        };
        found.push(joined.map_err(|_| LookupError::Panicked)??);
    }
    found.sort_by_key(|(position, _)| *position);
    Ok(found.into_iter().map(|(_, place)| place).collect())
}
