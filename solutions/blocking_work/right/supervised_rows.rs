//! The rows are computed side by side. A task that outlives a drop joins them all, then unloads.

use std::sync::Arc;

use futures::future::join_all;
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
    let stops: Arc<[Place]> = stops.into();
    let supervisor = tokio::spawn(async move {
        let rows = stops.iter().cloned().map(|from| {
            let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
            spawn_blocking(move || {
                let distance = |to| (!stop.is_cancelled()).then(|| map.distance(&from, to));
                stops.iter().map(distance).collect::<Option<Vec<_>>>()
            })
        });
        let rows = join_all(rows).await;
        map.unload();
        rows.into_iter()
            .map(|row| {
                row.map_err(|_| MatrixError::Panicked)?
                    .ok_or(MatrixError::Cancelled)
            })
            .collect()
    });
    supervisor.await.unwrap_or(Err(MatrixError::Panicked))
}
