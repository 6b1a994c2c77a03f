//! The future unloads after a panic, so nobody does if it has been dropped.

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
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let shared = map.clone();
    let work = spawn_blocking(move || {
        let result = measure(&*shared, &stops, &stop);
        shared.unload();
        result
    });
    work.await.unwrap_or_else(|_| {
        map.unload();
        Err(MatrixError::Panicked)
    })
}

fn measure(
    map: &dyn RoadMap,
    stops: &[Place],
    stop: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    let distance = |from, to| {
        if stop.is_cancelled() {
            return Err(MatrixError::Cancelled);
        }
        Ok(map.distance(from, to))
    };
    let row = |from| stops.iter().map(|to| distance(from, to)).collect();
    stops.iter().map(row).collect()
}
