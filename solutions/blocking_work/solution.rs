//! The thread owns the map and looks at a token. The future only tells it to stop, and waits.
//!
//! Nothing can stop a thread from outside, so there is no `select!` and no `abort` here. A child
//! token with a guard turns both a cancellation and a drop into something that the loop can see.
//! Only the thread knows when it is done with the map, so the thread unloads it.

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
    // Made out here, so that it unloads even if the closure is dropped without being run.
    let map = Loaded(map);
    let work = spawn_blocking(move || measure(&map, &stops, &stop));
    // The closure's captures, the map among them, are dropped before its handle is ready.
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

/// Unloads the map when it is dropped: after the last distance, a cancellation or a panic.
struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
