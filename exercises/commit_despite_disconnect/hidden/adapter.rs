pub use answer::Bookings;

pub fn main() {
    checks::run(checks::Answer {
        book: |given, id| {
            let bookings = Bookings {
                store: given.store,
                shutdown: given.shutdown,
                tracker: given.tracker,
                finish_limit: given.finish_limit,
            };
            Box::pin(async move { bookings.book(id).await })
        },
    })
}
