//! The hidden checks of ex3.
//!
//! A check writes a [`script`]: how long each step takes, which fails, when the root ends. The
//! contract turns that into a [`plan`], the [`stage`] plays it to the answer, and the [`diagnosis`]
//! explains the first point at which the two part.

mod checks;
mod diagnosis;
#[cfg(test)]
mod facts;
mod gate;
mod mistakes;
mod plan;
mod script;
mod stage;
mod store;

use std::sync::Arc;
use std::time::Duration;

use checks::{batches, limits, logging, stopping};
use harness::{BoxFuture, Check, checks};
use support::{BatchStore, Context, RunOutcome};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

/// The fields of a `SyncJob`.
pub struct Parts {
    pub root: Context,
    pub store: Arc<dyn BatchStore>,
    pub client: reqwest::Client,
    pub api_url: String,
    pub run_limit: Duration,
    pub step_limit: Duration,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub run: fn(Parts) -> BoxFuture<'static, RunOutcome>,
}

pub const CHECKS: &[Check<Answer>] = checks![
    10 "fetches, saves and checkpoints every batch, in order" => batches::syncs_all,
    4 "saves the body of any 2xx reply byte for byte" => batches::keeps_the_bytes,
    2 "completes when nothing is pending" => batches::nothing_pending,
    5 "counts a reply that is not 2xx as a failed batch" => batches::bad_status,
    6 "goes on after a failure, and leaves the checkpoint alone" => batches::failing_steps,
    4 "returns LoadFailed when the load fails or times out" => batches::failing_load,
    7 "stops when the service shuts down during a request" => stopping::in_a_request,
    6 "stops when the service shuts down during a body" => stopping::in_a_body,
    6 "stops when the service shuts down during a store call" => stopping::in_the_store,
    6 "starts no further step once the run has ended" => stopping::between_steps,
    3 "starts nothing under a root that has ended" => stopping::before_the_run,
    7 "gives each store call a child context with its own limit" => limits::store_contexts,
    6 "limits a fetch, body and all, to step_limit" => limits::slow_fetch,
    5 "limits a save and a checkpoint to step_limit" => limits::slow_store,
    7 "returns OutOfTime at run_limit, in any step" => limits::run_limit,
    3 "returns OutOfTime at the root's deadline" => limits::root_deadline,
    2 "takes limits of zero and of Duration::MAX" => limits::extremes,
    4 "logs a planned stop, below WARN" => logging::planned_stop,
    4 "logs failures at WARN, and a failed load at ERROR" => logging::failures,
    3 "leaves nothing running wherever it is dropped" => stopping::when_dropped,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
