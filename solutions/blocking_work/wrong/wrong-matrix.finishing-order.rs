//! The rows are kept in the order in which they finish.

use std::sync::Arc;

use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub async fn distance_matrix(
    map: Arc<dyn RoadMap>,
    stops: Vec<Place>,
    cancel: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let (map, stops) = (Arc::new(Loaded(map)), Arc::new(stops));
    let mut rows = JoinSet::new();
    for from in 0..stops.len() {
        let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
        rows.spawn_blocking(move || row(&*map.0, &stops[from], &stops, &stop));
    }
    let mut joined = Vec::new();
    while let Some(row) = rows.join_next().await {
        joined.push(row.map_err(|_| MatrixError::Panicked));
    }
    joined
        .into_iter()
        .map(|row| row?.ok_or(MatrixError::Cancelled))
        .collect()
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

struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
