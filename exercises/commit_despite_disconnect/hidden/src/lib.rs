//! The checks of `commit_despite_disconnect`. `scene` plays a booking against the fake in `store`,
//! and `rules` holds every scene to the whole contract.

mod checks;
#[cfg(test)]
mod facts;
mod mistakes;
mod rules;
mod scene;
mod store;

use std::sync::Arc;
use std::time::Duration;

use harness::{BoxFuture, Check, checks};
use support::booking::{BookingError, BookingId, Fare, SeatStore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

type Outcome = Result<Fare, BookingError>;

/// The fields of the answer's `Bookings`.
pub struct Given {
    pub store: Arc<dyn SeatStore>,
    pub shutdown: CancellationToken,
    pub tracker: TaskTracker,
    pub finish_limit: Duration,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub book: fn(Given, BookingId) -> BoxFuture<'static, Outcome>,
}

const CHECKS: &[Check<Answer>] = checks![
    10 "reserves, quotes, charges and commits" => checks::books_a_seat,
    10 "releases the seat when any step fails" => checks::releases_after_a_failure,
    14 "gives up and releases when dropped during the quote" => checks::dropped_in_the_quote,
    10 "releases when dropped during the reservation" => checks::dropped_in_the_reservation,
    16 "finishes the sale when dropped after the charge began" => checks::dropped_in_the_sale,
    8 "gives up and releases at a shutdown before the charge" => checks::shutdown_before_the_sale,
    8 "finishes the sale despite a shutdown" => checks::shutdown_in_the_sale,
    8 "limits the charge and the commit together" => checks::limits_the_sale,
    6 "keeps that limit after its caller has gone" => checks::limits_an_orphaned_sale,
    5 "releases when a write fails after its caller has gone" => checks::releases_an_orphaned_sale,
    5 "logs a failure that no caller will hear" => checks::logs_an_orphaned_failure,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
