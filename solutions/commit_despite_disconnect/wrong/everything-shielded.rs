//! The whole booking runs in a task that never hears of the drop.

use std::sync::Arc;
use std::time::Duration;

use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub struct Bookings {
    pub store: Arc<dyn SeatStore>,
    pub shutdown: CancellationToken,
    pub tracker: TaskTracker,
    pub finish_limit: Duration,
}

impl Bookings {
    pub async fn book(&self, id: BookingId) -> Result<Fare, BookingError> {
        let unwanted = self.shutdown.child_token();

        let (store, limit) = (self.store.clone(), self.finish_limit);
        let task = self.tracker.spawn(async move {
            let result = run(&*store, id, &unwanted, limit).await;
            if let Err(error) = &result {
                tracing::warn!("{id:?}: {error}");
                store.release(id);
            }
            result
        });
        task.await.expect("a booking does not panic")
    }
}

async fn run(
    store: &dyn SeatStore,
    id: BookingId,
    unwanted: &CancellationToken,
    limit: Duration,
) -> Result<Fare, BookingError> {
    if unwanted.is_cancelled() {
        return Err(BookingError::ShuttingDown);
    }
    store.reserve(id).await?;
    let fare = tokio::select! {
        () = unwanted.cancelled() => return Err(BookingError::ShuttingDown),
        fare = store.quote(id) => fare?, // <- here

    };
    let writes = async {
        store.charge(id, fare).await?;
        store.commit(id).await?;
        Ok(fare)
    };
    timeout(limit, writes)
        .await
        .map_err(|_| BookingError::TimedOut)?
}
