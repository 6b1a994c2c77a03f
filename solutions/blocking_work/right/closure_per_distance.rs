//! The loop stays in the future, where a drop ends it, and each distance is a closure of its own.
//! Whoever lets go of the map last unloads it.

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
    let shared = Arc::new(Shared { map, stops });
    let count = shared.stops.len();
    let mut matrix = vec![Vec::new(); count];
    for (from, row) in matrix.iter_mut().enumerate() {
        for to in 0..count {
            if cancel.is_cancelled() {
                return Err(MatrixError::Cancelled);
            }
            let shared = shared.clone();
            let one =
                spawn_blocking(move || shared.map.distance(&shared.stops[from], &shared.stops[to]));
            row.push(one.await.map_err(|_| MatrixError::Panicked)?);
        }
    }
    Ok(matrix)
}

struct Shared {
    map: Arc<dyn RoadMap>,
    stops: Vec<Place>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.map.unload();
    }
}
