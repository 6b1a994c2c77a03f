pub use answer::Bookings;

pub fn main() {
    checks::run(|(store, shutdown, tracker, finish_limit), id| {
        let bookings = Bookings {
            store,
            shutdown,
            tracker,
            finish_limit,
        };
        Box::pin(async move { bookings.book(id).await })
    })
}
