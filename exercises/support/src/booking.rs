//! Where the Route Planner sells seats on its shuttles.

use std::error::Error;
use std::fmt;

use async_trait::async_trait;

/// One customer's attempt to buy one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BookingId(pub u64);

/// A price, in cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fare(pub u64);

/// The seats and the payments. Its methods are listed in the order in which a booking calls them.
///
/// # Cancel safety
///
/// A write may take effect from its first poll on. Dropping its future only loses the reply.
#[async_trait]
pub trait SeatStore: Send + Sync {
    /// Holds a seat, until it is committed or released. Even after an error it may be held.
    #[track_caller]
    async fn reserve(&self, id: BookingId) -> Result<(), BookingError>;

    /// Works out the fare. It is slow, and writes nothing.
    #[track_caller]
    async fn quote(&self, id: BookingId) -> Result<Fare, BookingError>;

    /// Takes the customer's money. No method gives it back.
    #[track_caller]
    async fn charge(&self, id: BookingId, fare: Fare) -> Result<(), BookingError>;

    /// Turns the hold into a ticket.
    #[track_caller]
    async fn commit(&self, id: BookingId) -> Result<(), BookingError>;

    /// Frees this booking's seat, **even a committed one**. If it has none, nothing happens.
    ///
    /// It queues behind the booking's earlier writes and returns at once, so a `drop` may call it.
    #[track_caller]
    fn release(&self, id: BookingId);
}

/// Why a booking has no ticket. A [`SeatStore`] returns only `Store`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BookingError {
    Store(String),
    ShuttingDown,
    TimedOut,
}

impl fmt::Display for BookingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Store(reason) => write!(f, "the store failed: {reason}"),
            Self::ShuttingDown => f.write_str("the service is shutting down"),
            Self::TimedOut => f.write_str("the booking did not finish in time"),
        }
    }
}

impl Error for BookingError {}
