//! The graded checks of `overlap_guard`.
//!
//! A [`scene`] says how long each run of the fake [`job`] takes, and when the stop comes. The
//! [`rules`] find the first run that is out of place, and name the cause from where it started.

mod checks;
#[cfg(test)]
mod facts;
mod interface;
mod job;
mod mistakes;
mod rules;
mod scene;

use harness::{Check, checks};

use checks::{panics, stopping, ticks};
pub use interface::{Answer, Job};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

const CHECKS: &[Check<Answer>] = checks![
    12 "starts a run at once and on every tick, however long the last took" => ticks::keeps_time,
    12 "lets a slow run finish, and starts none beside it" => ticks::never_overlaps,
    14 "skips the ticks that came during a run" => ticks::skips_missed,
    6 "does not catch up after the process was suspended" => ticks::wakes_late,
    4 "takes a period of any length" => ticks::takes_any_period,
    8 "returns at once when stopped between runs" => stopping::when_idle,
    11 "waits for the run in progress, and no longer" => stopping::waits_for_the_run,
    10 "starts no run once stopped, even if a tick is due" => stopping::starts_no_more,
    12 "goes on after a run that panics" => panics::goes_on,
    5 "logs each panic at ERROR" => panics::logs_them,
    6 "takes its run with it when it is dropped, and leaves no task" => stopping::leaves_nothing,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
