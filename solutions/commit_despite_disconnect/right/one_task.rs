//! One task does the whole booking, so no guard releases anything. A token tells it that the
//! caller has gone, and it lets a reservation get its reply.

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
        let _guard = unwanted.clone().drop_guard();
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
        fare = store.quote(id) => fare?,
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
