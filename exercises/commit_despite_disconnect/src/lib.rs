//! ex8: a booking that survives a disconnect. The lesson and the whole contract are in README.md.

use std::sync::Arc;
use std::time::Duration;

use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub struct Bookings {
    pub store: Arc<dyn SeatStore>,
    /// Cancelled when the service begins to shut down.
    pub shutdown: CancellationToken,
    /// The service waits for these tasks before it exits.
    pub tracker: TaskTracker,
    /// How long the charge and the commit may take together.
    pub finish_limit: Duration,
}

impl Bookings {
    /// Reserves, quotes, charges and commits, and returns the fare.
    ///
    /// Wherever this future is dropped, the seat ends up either sold or released.
    pub async fn book(&self, id: BookingId) -> Result<Fare, BookingError> {
        todo!("book {id:?}")
    }
}
