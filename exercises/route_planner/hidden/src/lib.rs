//! The checks of `route_planner`.
//!
//! A check writes a [`script`], plays it as a [`scene`] on fake [`parts`], and has [`diagnosis`]
//! compare what was seen with what the script implies.

mod checks;
mod diagnosis;
mod mistakes;
mod parts;
mod scene;
mod script;

use std::sync::Arc;
use std::time::Duration;

use harness::{BoxFuture, Check};
use support::{Context, Drain, Jobs, Server};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

type Life = BoxFuture<'static, anyhow::Result<Drain>>;
type Run = fn(Context, Arc<dyn Server>, Arc<dyn Jobs>, Duration, Duration) -> Life;

/// The answer's `run`, taking the fields of `Planner` in their order.
#[derive(Clone, Copy)]
pub struct Answer {
    pub run: Run,
}

const CHECKS: &[Check<Answer>] = harness::checks![
    6 "runs both parts for as long as the root is live" => checks::runs_both_parts,
    4 "hands the root's values to both parts" => checks::keeps_the_values,
    8 "stops accepting and tells the jobs as the root ends" => checks::tells_both_parts,
    10 "lets requests in flight finish" => checks::lets_requests_finish,
    10 "cancels requests that outlast their grace" => checks::cuts_long_requests,
    10 "closes the store as soon as the server is done" => checks::closes_after_the_server,
    7 "gives up on the server when the total grace is over" => checks::gives_up_on_the_server,
    8 "gives the jobs what is left of the total grace" => checks::shares_one_grace,
    4 "returns as soon as the store is closed" => checks::returns_once_closed,
    6 "says whether everything ended in time" => checks::reports_the_drain,
    4 "never takes a planned stop for a crash" => checks::knows_a_planned_stop,
    9 "shuts down and fails if the server ends unasked" => checks::notices_a_crash,
    5 "returns an error from either part" => checks::returns_errors,
    2 "shuts down at once under a root that has ended" => checks::copes_with_an_ended_root,
    3 "copes with the shortest and longest graces" => checks::copes_with_extremes,
    4 "leaves nothing running, on return or wherever dropped" => checks::leaves_nothing_running,
];

/// Runs the checks on `answer`, and ends the process.
pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
