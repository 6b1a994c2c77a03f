//! A cancellation during the last distance leaves by a way that does not unload.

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
    let supervisor = tokio::spawn(async move {
        let (shared, heard) = (map.clone(), stop.clone());
        let work = spawn_blocking(move || measure(&*shared, &stops, &heard));
        let result = work.await.unwrap_or(Err(MatrixError::Panicked));
        if result.is_ok() && stop.is_cancelled() {
            return Err(MatrixError::Cancelled);
        }
        map.unload();
        result
    });
    supervisor.await.unwrap_or(Err(MatrixError::Panicked))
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
