//! The limit counts from the start of the booking.

use std::sync::Arc;
use std::time::Duration;

use futures::TryFutureExt;
use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};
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
        let (mut reply, replied) = oneshot::channel();
        let (store, shutdown) = (self.store.clone(), self.shutdown.clone());
        let limit = self.finish_limit.min(Duration::from_secs(86_400 * 365));
        let deadline = Instant::now() + limit;
        let tracked = self.tracker.token();
        tokio::spawn(async move {
            let mut result = tokio::select! {
                biased;
                () = reply.closed() => Err(BookingError::ShuttingDown),
                () = shutdown.cancelled() => Err(BookingError::ShuttingDown),
                fare = store.reserve(id).and_then(|()| store.quote(id)) => fare,
            };
            if let Ok(fare) = result {
                for write in [store.charge(id, fare), store.commit(id)] {
                    let written = timeout_at(deadline, write).await;
                    if let Err(error) = written.unwrap_or(Err(BookingError::TimedOut)) {
                        result = Err(error);
                        break;
                    }
                }
            }
            if result.is_err() {
                store.release(id);
            }
            if let Err(Err(unheard)) = reply.send(result) {
                tracing::warn!("{id:?} ended with nobody listening: {unheard}");
            }
            drop(tracked);
        });
        replied.await.unwrap_or(Err(BookingError::ShuttingDown))
    }
}
