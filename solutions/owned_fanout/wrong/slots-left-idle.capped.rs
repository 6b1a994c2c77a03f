//! No more than 64 lookups run at once, whatever the limit.

use std::num::NonZeroUsize;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use support::Place;
use support::lookup::{Locator, LookupError};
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
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let (geo, stop) = (&geo, &stop);
    let mut found: Vec<_> = stream::iter(ids.into_iter().enumerate())
        .map(|(position, id)| async move {
            let lookup = AssertUnwindSafe(geo.look_up(&id, stop)).catch_unwind();
            let place = lookup.await.unwrap_or(Err(LookupError::Panicked))?;
            Ok::<_, LookupError>((position, place))
        })
        .buffer_unordered(limit.get().min(64))
        .try_collect()
        .await?;
    found.sort_by_key(|(position, _)| *position);
    Ok(found.into_iter().map(|(_, place)| place).collect())
}
