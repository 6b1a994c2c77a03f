//! Hangs up on a careless booking and then on yours, at each step, and prints what the store saw.
//!
//! Nothing here is graded: change the times, and run it again.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use commit_despite_disconnect::Bookings;
use support::async_trait;
use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

const ID: BookingId = BookingId(7);
/// How long each step takes.
const STEP: Duration = Duration::from_millis(100);
const HANG_UPS: [u64; 5] = [50, 150, 250, 350, 1000];

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    std::panic::set_hook(Box::new(|panic| println!("  {panic}")));
    hang_up_on("a careless booking", careless).await;
    hang_up_on("yours", |bookings| async move { bookings.book(ID).await }).await;
}

async fn careless(Bookings { store, .. }: Bookings) -> Result<Fare, BookingError> {
    store.reserve(ID).await?;
    let fare = store.quote(ID).await?;
    store.charge(ID, fare).await?;
    store.commit(ID).await?;
    Ok(fare)
}

async fn hang_up_on<Fut>(title: &str, book: impl Fn(Bookings) -> Fut)
where
    Fut: Future<Output = Result<Fare, BookingError>> + Send + 'static,
{
    println!("\n{title}");
    for millis in HANG_UPS {
        let store = Arc::new(Diary::default());
        let booking = book(Bookings {
            store: store.clone(),
            shutdown: CancellationToken::new(),
            tracker: TaskTracker::new(),
            finish_limit: STEP * 3,
        });
        let ending = match tokio::spawn(timeout(Duration::from_millis(millis), booking)).await {
            Ok(Ok(result)) => format!("returns {result:?}"),
            Ok(Err(_)) => format!("dropped at {millis} ms"),
            Err(_) => return,
        };
        // Leaves time for a task to finish.
        sleep(STEP * 10).await;
        println!("  {ending:24}{}", store.0.lock().unwrap().join(", "));
    }
}

/// Notes what has taken effect.
#[derive(Default)]
struct Diary(Mutex<Vec<&'static str>>);

impl Diary {
    fn note(&self, effect: &'static str) {
        self.0.lock().unwrap().push(effect);
    }
}

#[async_trait]
impl SeatStore for Diary {
    async fn reserve(&self, _: BookingId) -> Result<(), BookingError> {
        self.note("seat held");
        sleep(STEP).await;
        Ok(())
    }

    async fn quote(&self, _: BookingId) -> Result<Fare, BookingError> {
        sleep(STEP).await;
        self.note("quoted");
        Ok(Fare(1200))
    }

    async fn charge(&self, _: BookingId, _: Fare) -> Result<(), BookingError> {
        self.note("money taken");
        sleep(STEP).await;
        Ok(())
    }

    async fn commit(&self, _: BookingId) -> Result<(), BookingError> {
        sleep(STEP).await;
        self.note("seat sold");
        Ok(())
    }

    fn release(&self, _: BookingId) {
        self.note("seat released");
    }
}
