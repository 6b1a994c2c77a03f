//! A row that panicked is taken to be the only one.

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
    let stops = Arc::new(stops);
    let supervisor = tokio::spawn(async move {
        let start = |from: usize| {
            let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
            spawn_blocking(move || row(&*map, &stops[from], &stops, &stop))
        };
        let rows = futures::future::join_all((0..stops.len()).map(start)).await;
        if rows.iter().all(Result::is_ok) {
            map.unload();
        }
        let rows: Vec<_> = rows
            .into_iter()
            .map(|row| row.inspect_err(|_| map.unload()))
            .collect();
        rows.into_iter()
            .map(|row| {
                row.map_err(|_| MatrixError::Panicked)?
                    .ok_or(MatrixError::Cancelled)
            })
            .collect()
    });
    supervisor.await.unwrap_or(Err(MatrixError::Panicked))
}

fn row(
    map: &dyn RoadMap,
    from: &Place,
    stops: &[Place],
    stop: &CancellationToken,
) -> Option<Vec<u32>> {
    let distance = |to| (!stop.is_cancelled()).then(|| map.distance(from, to));
    stops.iter().map(distance).collect()
}
