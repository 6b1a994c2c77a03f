//! The shortcut for one stop returns before the guard exists.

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
    if stops.len() == 1 {
        return Ok(vec![vec![0]]);
    }
    let stop = cancel.child_token();
    let _guard = stop.clone().drop_guard();
    let map = Loaded(map);
    let work = spawn_blocking(move || measure(&map, &stops, &stop));
    work.await.unwrap_or(Err(MatrixError::Panicked))
}

fn measure(map: &Loaded, stops: &[Place], stop: &CancellationToken) -> Result<Matrix, MatrixError> {
    let distance = |from, to| {
        if stop.is_cancelled() {
            return Err(MatrixError::Cancelled);
        }
        Ok(map.0.distance(from, to))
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
