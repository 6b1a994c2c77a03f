//! The checks of `commit_despite_disconnect`. `scene` plays a booking against the fake in `store`,
//! and `rules` holds every scene to the whole contract.

mod checks;
#[cfg(test)]
mod facts;
mod interface;
mod mistakes;
mod rules;
mod scene;
mod store;

use harness::{Check, checks};

use interface::Outcome;
pub use interface::{Answer, instantiate};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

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
