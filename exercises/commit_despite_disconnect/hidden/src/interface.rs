//! All that the adapter needs of the checks. Its types are aliases only.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// The fields of the answer's `Bookings`.
pub type Given = (Arc<dyn SeatStore>, CancellationToken, TaskTracker, Duration);

pub type Outcome = Result<Fare, BookingError>;

type Booking = Pin<Box<dyn Future<Output = Outcome> + Send>>;

/// The answer's `book`.
pub type Answer = fn(Given, BookingId) -> Booking;

/// Never run: every answer uses these types in these ways, and finds the generic code made already.
pub fn instantiate((store, _, tracker, _): Given, id: BookingId) -> Booking {
    Box::pin(async move {
        let shared = store.clone();
        let task = tracker.spawn(async move { shared.quote(id).await });
        store.reserve(id).await?;
        let fare = task.await.expect("never run")?;
        Ok(fare)
    })
}
