//! The process that runs checks for the checker; see [`protocol`](crate::protocol).

mod children;
mod fresh;
mod link;
mod panics;
#[cfg(target_os = "linux")]
mod sleep_trap;
mod watchdog;

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{process, thread};

use tokio::runtime::{Builder, Runtime};

use crate::mistakes::{LEAKED_PROCESS, PANICKED};
use crate::protocol::{Job, Outcome, Planned, Record};
use crate::{Check, Failure, clock, logs, threads};

pub use fresh::in_fresh_process;
pub(crate) use link::{begin_scene, scenes_begun};
pub use panics::take_panic;
pub use watchdog::allow_real_time;
pub(crate) use watchdog::on_check_poll as excuse_blocking;

/// The same on every platform, so that a deep answer gets the same verdict everywhere.
const STACK_SIZE: usize = 8 * 1024 * 1024;

/// Runs the checks that the checker asks for on `answer`, and ends the process.
pub fn run<A: Copy + Send + 'static>(answer: A, checks: &'static [Check<A>]) -> ! {
    children::supervise();
    let job = link::open();
    panics::install();
    logs::install();
    let planned = |check: &Check<A>| Planned {
        name: check.name.to_owned(),
        points: check.points,
    };
    link::send(&Record::Plan(checks.iter().map(planned).collect()));

    let impatient = job.impatient;
    thread::Builder::new()
        .name(threads::RUNTIME_THREAD.to_owned())
        .stack_size(STACK_SIZE)
        .spawn(move || run_share(&job, answer, checks))
        .expect("a thread for the checks");
    abandon(watchdog::wait_until_stuck(impatient))
}

fn run_share<A: Copy>(job: &Job, answer: A, checks: &[Check<A>]) -> ! {
    #[cfg(target_os = "linux")]
    sleep_trap::arm_this_thread();
    threads::account_for_all_so_far();
    let numbered = checks.iter().enumerate();
    for (number, check) in numbered.skip(job.first).step_by(job.stride) {
        fastrand::seed(job.seed.rotate_left(16) ^ number as u64);
        link::end_check(run_one(check, answer));
        fresh::end_check();
    }
    process::exit(0)
}

pub(crate) fn paused_runtime() -> Runtime {
    Builder::new_current_thread()
        .enable_all()
        .start_paused(true)
        .max_blocking_threads(threads::POOL_SIZE)
        .thread_name_fn(threads::names_for_a_new_pool())
        .on_thread_park(|| {
            watchdog::on_park();
            clock::on_idle();
        })
        .on_thread_unpark(watchdog::on_unpark)
        .build()
        .expect("a runtime for the check")
}

fn run_one<A>(check: &Check<A>, answer: A) -> Outcome {
    watchdog::begin_check();
    support::inspect::start_journal();
    logs::take();
    let runtime = paused_runtime();
    let mut running = (check.run)(answer);
    let verdict = catch_unwind(AssertUnwindSafe(|| {
        runtime.block_on(poll_fn(|cx| {
            watchdog::on_check_poll();
            running.as_mut().poll(cx)
        }))
    }));
    // Taken before the runtime ends: what its shutdown breaks is not the answer's fault.
    let panic = panics::take_outcome();
    drop(running);
    runtime.shutdown_background();
    panics::take_outcome();

    if children::kill_all() {
        let message = "A process that your code started was still running when the check ended.";
        abandon(Failure::new(LEAKED_PROCESS, message));
    }
    match (panic, verdict) {
        (Some(outcome), _) => outcome,
        (None, Ok(Ok(()))) => Outcome::Passed,
        (None, Ok(Err(failure))) => failure.into_outcome(),
        (None, Err(_)) => Failure::new(PANICKED, "The answer panicked.").into_outcome(),
    }
}

/// Fails the check that is running, from any thread. A stuck thread ends only with its process.
fn abandon(failure: Failure) -> ! {
    let _last_word = link::send_last(&Record::Stuck(failure.into_finding()));
    process::exit(0)
}
