//! The checks of `blocking_work`.
//!
//! Real threads do not follow the paused clock, so order comes from gates: the fake in `map` holds
//! a thread inside a call while `scene` cancels or drops the answer. `rules` judges what was seen.

mod checks;
#[cfg(test)]
mod facts;
mod head_start;
mod map;
mod mistakes;
mod rules;
mod scene;
mod seen;
mod story;

use std::sync::Arc;

use harness::{BoxFuture, Check, checks};
use support::Place;
use support::roads::{Matrix, MatrixError, RoadMap};
use tokio_util::sync::CancellationToken;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

type Outcome = Result<Matrix, MatrixError>;
type Measuring = BoxFuture<'static, Outcome>;

#[derive(Clone, Copy)]
pub struct Answer {
    pub distance_matrix: fn(Arc<dyn RoadMap>, Vec<Place>, CancellationToken) -> Measuring,
}

const CHECKS: &[Check<Answer>] = checks![
    14 "measures every pair off the runtime's thread, then unloads" => checks::measures_every_pair,
    4 "copes with one stop and with none" => checks::copes_with_few_stops,
    10 "unloads and returns an error when the map panics" => checks::reports_a_panic,
    18 "stops, unloads and only then returns when cancelled" => checks::stops_when_cancelled,
    8 "hears a cancellation without delay" => checks::hears_a_cancellation_at_once,
    8 "measures nothing if it is already cancelled" => checks::measures_nothing_when_cancelled,
    16 "stops and then unloads when dropped" => checks::stops_when_dropped,
    6 "still unloads when dropped after a cancellation" => checks::dropped_while_stopping,
    8 "still unloads when stopped before a thread is free" => checks::stopped_in_the_queue,
    8 "unloads once wherever it is dropped" => checks::unloads_wherever_dropped,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
