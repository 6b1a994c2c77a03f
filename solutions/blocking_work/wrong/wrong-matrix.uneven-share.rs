//! Three threads get equal shares of the rows, and what is left over is lost.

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
    let starts = stops.chunks_exact((stops.len() / 3).max(1)).map(|share| {
        let share = share.to_vec();
        let (map, stops, stop) = (map.clone(), stops.clone(), stop.clone());
        spawn_blocking(move || {
            share
                .iter()
                .map(|from| row(&*map.0, from, &stops, &stop))
                .collect::<Option<Matrix>>()
        })
    });
    let mut matrix = Vec::new();
    for share in futures::future::join_all(starts).await {
        matrix.extend(
            share
                .map_err(|_| MatrixError::Panicked)?
                .ok_or(MatrixError::Cancelled)?,
        );
    }
    Ok(matrix)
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
