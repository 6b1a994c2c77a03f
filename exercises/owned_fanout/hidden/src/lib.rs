//! The checks of `owned_fanout`. `scene` plays a fan-out against the fake in `geo`, and `rules`
//! judges what was seen.

mod caller;
mod checks;
#[cfg(test)]
mod facts;
mod geo;
mod lists;
mod mistakes;
mod rules;
mod scene;

use std::num::NonZeroUsize;
use std::sync::Arc;

use harness::{BoxFuture, Check, checks};
use support::Place;
use support::lookup::{Locator, LookupError};
use tokio_util::sync::CancellationToken;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

type Outcome = Result<Vec<Place>, LookupError>;
type Fanout = BoxFuture<'static, Outcome>;

#[derive(Clone, Copy)]
pub struct Answer {
    pub look_up_all: fn(Arc<dyn Locator>, Vec<String>, NonZeroUsize, CancellationToken) -> Fanout,
}

const CHECKS: &[Check<Answer>] = checks![
    10 "returns the places in the order of the ids" => checks::returns_the_places,
    4 "copes with no ids, one id and an id listed twice" => checks::copes_with_odd_lists,
    8 "starts the next lookup as soon as a slot is free" => checks::fills_free_slots,
    8 "runs no more than the limit at once" => checks::keeps_to_the_limit,
    10 "returns the first failure the instant it happens" => checks::returns_the_first_failure,
    10 "has ended every lookup by the time it returns a failure" => checks::stops_after_a_failure,
    10 "treats a panic as a failure" => checks::reports_a_panic,
    10 "stops the instant it is cancelled" => checks::stops_when_cancelled,
    4 "starts nothing if it is already cancelled" => checks::starts_nothing_when_cancelled,
    6 "cancels the token of each lookup that it cuts short" => checks::tells_the_lookups,
    6 "never cancels its caller's token" => checks::spares_the_callers_token,
    14 "stops every lookup wherever it is dropped" => checks::stops_when_dropped,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
