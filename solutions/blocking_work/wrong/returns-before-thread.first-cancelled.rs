//! A thread for each row, and the first that stops is taken for them all.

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
    let start_row = |from: usize| {
        let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
        spawn_blocking(move || {
            let distance = |to| (!stop.is_cancelled()).then(|| map.0.distance(&stops[from], to));
            let row: Option<Vec<u32>> = stops.iter().map(distance).collect();
            row.ok_or(MatrixError::Cancelled)
        })
    };
    let handles: Vec<_> = (0..stops.len()).map(start_row).collect();
    let mut rows = Vec::new();
    for handle in handles {
        match handle.await {
            Ok(row) => rows.push(Ok(row?)),
            Err(_) => rows.push(Err(MatrixError::Panicked)),
        }
    }
    rows.into_iter().collect()
}

struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
