//! `buffered` hands results over in the order of the ids, a failure too.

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
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let look_up = |id: String| {
        let (geo, stop) = (geo.clone(), stop.clone());
        async move {
            let lookup = AssertUnwindSafe(async { geo.look_up(&id, &stop).await });
            let caught = lookup.catch_unwind().await;
            caught.unwrap_or(Err(LookupError::Panicked))
        }
    };
    let places = stream::iter(ids).map(look_up).buffered(limit.get());
    let outcome = cancel.run_until_cancelled(places.try_collect()).await;
    outcome.unwrap_or(Err(LookupError::Cancelled))
}
