//! The thread replies, and then unloads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

pub async fn distance_matrix(
    map: Arc<dyn RoadMap>,
    stops: Vec<Place>,
    cancel: &CancellationToken,
) -> Result<Matrix, MatrixError> {
    let cancelled = Arc::new(AtomicBool::new(cancel.is_cancelled()));
    let (reply, mut replied) = oneshot::channel();
    let flag = cancelled.clone();
    thread::spawn(move || {
        let measured = catch_unwind(AssertUnwindSafe(|| {
            let mut matrix = vec![vec![0; stops.len()]; stops.len()];
            for (row, from) in stops.iter().enumerate() {
                for (column, to) in stops.iter().enumerate() {
                    if flag.load(Ordering::SeqCst) || reply.is_closed() {
                        return Err(MatrixError::Cancelled);
                    }
                    if row != column {
                        matrix[row][column] = map.distance(from, to);
                    }
                }
            }
            Ok(matrix)
        }));
        let _ = reply.send(measured.unwrap_or(Err(MatrixError::Panicked)));
        map.unload();
    });
    let result = tokio::select! {
        result = &mut replied => result,
        () = cancel.cancelled() => {
            cancelled.store(true, Ordering::SeqCst);
            replied.await
        }
    };
    result.unwrap_or(Err(MatrixError::Panicked))
}
