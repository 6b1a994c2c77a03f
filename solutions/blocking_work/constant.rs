//! Returns an empty matrix, whatever it is asked.

use std::sync::Arc;

use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio_util::sync::CancellationToken;

pub async fn distance_matrix(
    _: Arc<dyn RoadMap>,
    _: Vec<Place>,
    _: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    Ok(Vec::new())
}
