//! ex11: blocking work that can be stopped. The lesson and the whole contract are in README.md.

use std::sync::Arc;

use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio_util::sync::CancellationToken;

/// Measures from every stop to every other, off the runtime's thread, and then unloads `map`.
///
/// A cancellation or a drop stops it after the distance that is under way.
pub async fn distance_matrix(
    map: Arc<dyn RoadMap>,
    stops: Vec<Place>,
    cancel: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    let _ = (map, cancel);
    todo!("measure between {stops:?}")
}
