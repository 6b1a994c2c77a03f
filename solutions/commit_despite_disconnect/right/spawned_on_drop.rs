//! Spawns nothing while the caller stays. If it leaves, a wrapper hands the rest to the tracker.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

type Outcome = Result<Fare, BookingError>;

pub struct Bookings {
    pub store: Arc<dyn SeatStore>,
    pub shutdown: CancellationToken,
    pub tracker: TaskTracker,
    pub finish_limit: Duration,
}

impl Bookings {
    pub async fn book(&self, id: BookingId) -> Result<Fare, BookingError> {
        let mut release = Release(Some((self.store.clone(), id)));
        let prepare = async {
            self.store.reserve(id).await?;
            self.store.quote(id).await
        };
        let fare = tokio::select! {
            () = self.shutdown.cancelled() => Err(BookingError::ShuttingDown),
            fare = prepare => fare,
        }?;
        let (store, limit) = (self.store.clone(), self.finish_limit);
        let sale = async move {
            let writes = async {
                store.charge(id, fare).await?;
                store.commit(id).await
            };
            tokio::select! {
                () = tokio::time::sleep(limit) => Err(BookingError::TimedOut),
                written = writes => written,
            }
            .inspect_err(|error| tracing::warn!(?id, %error))?;
            release.disarm();
            Ok(fare)
        };
        Finish(Some(sale.boxed()), self.tracker.clone()).await
    }
}

struct Release(Option<(Arc<dyn SeatStore>, BookingId)>);

impl Release {
    fn disarm(&mut self) {
        self.0 = None;
    }
}

impl Drop for Release {
    fn drop(&mut self) {
        if let Some((store, id)) = self.0.take() {
            store.release(id);
        }
    }
}

struct Finish(Option<BoxFuture<'static, Outcome>>, TaskTracker);

impl Future for Finish {
    type Output = Outcome;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Outcome> {
        let outcome = ready!(self.0.as_mut().expect("not yet done").poll_unpin(cx));
        self.0 = None;
        Poll::Ready(outcome)
    }
}

impl Drop for Finish {
    fn drop(&mut self) {
        if let Some(rest) = self.0.take() {
            self.1.spawn(rest);
        }
    }
}
