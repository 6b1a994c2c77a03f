//! Four distances at a time. The future looks at the token just before it hands one to a thread.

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
    let (map, stops) = (Arc::new(Loaded(map)), Arc::new(stops));
    let (count, slots) = (stops.len(), Arc::new(tokio::sync::Semaphore::new(4)));
    let (mut cells, mut result) = (Vec::new(), Ok(()));
    for cell in 0..count * count {
        let slot = slots.clone().acquire_owned().await;
        if cancel.is_cancelled() {
            result = Err(MatrixError::Cancelled);
            break;
        }
        let (map, stops) = (map.clone(), stops.clone());
        cells.push(spawn_blocking(move || {
            let _slot = slot;
            map.0.distance(&stops[cell / count], &stops[cell % count])
        }));
    }
    let mut matrix = vec![Vec::new(); count];
    for (cell, metres) in cells.into_iter().enumerate() {
        match metres.await {
            Ok(metres) => matrix[cell / count].push(metres),
            Err(_) => result = Err(MatrixError::Panicked),
        }
    }
    result.map(|()| matrix)
}

struct Loaded(Arc<dyn RoadMap>);

impl Drop for Loaded {
    fn drop(&mut self) {
        self.0.unload();
    }
}
