//! It expects `abort` to stop the closure.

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
    let mut work = spawn_blocking(move || measure(&map, &stops));
    tokio::select! {
    joined = &mut work => joined.unwrap_or(Err(MatrixError::Panicked)),
    () = cancel.cancelled() => {work.abort(); Err(MatrixError::Cancelled)}
    }
}

fn measure(map: &Loaded, stops: &[Place]) -> Result<Matrix, MatrixError> {
    let distance = |from, to| {
        Ok(map.0.distance(from, to)) // <- here
    };
    let row = |from| stops.iter().map(|to| distance(from, to)).collect();
    stops.iter().map(row).collect()
}

struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
