//! ex6: a fan-out that owns its tasks. The lesson and the whole contract are in README.md.

use std::num::NonZeroUsize;
use std::sync::Arc;

use support::Place;
use support::lookup::{Locator, LookupError};
use tokio_util::sync::CancellationToken;

/// Looks up every id, `limit` at a time, and returns the places in the order of `ids`.
///
/// The first failure, panic or cancellation stops the rest. No lookup outlives the call.
pub async fn look_up_all(
    geo: Arc<dyn Locator>,
    ids: Vec<String>,
    limit: NonZeroUsize,
    cancel: &CancellationToken,
) -> Result<Vec<Place>, LookupError> {
    let _ = (geo, cancel);
    todo!("look up {ids:?}, {limit} at a time")
}
