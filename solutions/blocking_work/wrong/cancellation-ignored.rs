//! The token is looked at before and after the work.

use std::sync::Arc;

use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

pub async fn distance_matrix(
    map: Arc<dyn RoadMap>,
    stops: Vec<Place>,
    cancel: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    let map = Loaded(map);
    if cancel.is_cancelled() {
        return Err(MatrixError::Cancelled);
    }
    let work = spawn_blocking(move || measure(&map, &stops));
    let result = work.await.unwrap_or(Err(MatrixError::Panicked));
    if cancel.is_cancelled() {
        return Err(MatrixError::Cancelled);
    }
    result
}

fn measure(map: &Loaded, stops: &[Place]) -> Result<Matrix, MatrixError> {
    let distance = |from, to| Ok(map.0.distance(from, to));
    let row = |from| stops.iter().map(|to| distance(from, to)).collect();
    stops.iter().map(row).collect()
}

struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
