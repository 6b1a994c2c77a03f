//! The rows are joined from the last, and one that was cancelled ends the wait.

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
    let (map, stops) = (Arc::new(Loaded(map)), Arc::new(stops));
    let start = |from: usize| {
        let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
        spawn_blocking(move || row(&*map.0, &stops[from], &stops, &stop))
    };
    let rows: Vec<_> = (0..stops.len()).map(start).collect();
    let mut matrix = Vec::new();
    for row in rows.into_iter().rev() {
        matrix.push(match row.await {
            Ok(row) => Some(row.ok_or(MatrixError::Cancelled)?),
            Err(_) => None,
        });
    }
    matrix
        .into_iter()
        .rev()
        .collect::<Option<_>>()
        .ok_or(MatrixError::Panicked)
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
