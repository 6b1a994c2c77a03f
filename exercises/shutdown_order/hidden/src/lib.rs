//! The graded checks of `shutdown_order`.

#[cfg(test)]
mod facts;
mod mistakes;
mod shutdown;
mod signal;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use harness::{BoxFuture, Check, checks};
use support::{BatchStore, CancelGuard, Context, Drain, Scheduler};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

/// The fields of the answer's `Service`.
pub struct Parts {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub shut_down: fn(Parts, Duration) -> BoxFuture<'static, anyhow::Result<Drain>>,
    pub shutdown_signal: fn() -> io::Result<BoxFuture<'static, ()>>,
}

const CHECKS: &[Check<Answer>] = checks![
    10 "cancels the root and stops the scheduler, at once" => shutdown::cancels_and_stops,
    6 "cancels the root before it stops the scheduler" => shutdown::cancels_first,
    11 "waits for a running job, and no longer" => shutdown::waits_for_jobs,
    11 "stops waiting when the grace period is over" => shutdown::gives_up,
    5 "is Clean at once with no job running, even with zero grace" => shutdown::idle_is_clean,
    7 "closes the store once, whether or not the job ended" => shutdown::closes_once,
    5 "lets a slow close finish, and returns as soon as it has" => shutdown::lets_close_finish,
    7 "says Clean if the job ended in time, else TimedOut" => shutdown::reports_the_drain,
    6 "returns an error from closing" => shutdown::returns_close_error,
    2 "takes a grace period of any length" => shutdown::takes_any_grace,
    2 "leaves no task behind when it returns or is dropped" => shutdown::leaves_no_task,
    6 "shutdown_signal is ready on SIGTERM" => signal::ready_on_sigterm,
    6 "shutdown_signal is ready on SIGINT" => signal::ready_on_sigint,
    4 "shutdown_signal is ready on nothing else" => signal::ready_on_nothing_else,
    5 "shutdown_signal hears a SIGTERM from before its first poll" => signal::hears_early_sigterm,
    5 "shutdown_signal hears a SIGINT from before its first poll" => signal::hears_early_sigint,
    2 "shutdown_signal leaves no task behind" => signal::leaves_no_task,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
