//! Gives a check a process in which the answer has never run.
//!
//! The process replaces itself with a new start of the same executable. Its id and its pipes stay,
//! so the checker sees one run, and a panic, a spin or an exit is reported as in any other check.

use std::convert::Infallible;
use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{FromRawFd, IntoRawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;

use crate::protocol::Job;
use crate::{Failure, Verdict};

/// Names the pipe that holds the job. The job itself stays out of the environment, for its token.
const JOB_PIPE: &str = "HARNESS_JOB_PIPE";

/// The job from the running check on, unless that check is the first of this process.
static REST: Mutex<Option<Job>> = Mutex::new(None);

/// Starts the running check again in a fresh process, unless it is in one. Call it first.
///
/// For what outlives a runtime: signal handlers, statics and threads.
pub fn in_fresh_process() -> Verdict {
    let Some(job) = REST.lock().unwrap().take() else {
        return Ok(());
    };
    let Err(error) = start_again(&job);
    let message = format!("This check needs a fresh process, which did not start: {error}.");
    Err(Failure::unexplained(message))
}

pub fn begin_check(job: &Job, number: usize) {
    *REST.lock().unwrap() = (number != job.first).then(|| Job {
        first: number,
        token: job.token.clone(),
        ..*job
    });
}

/// The job that this process left for itself, if it has been started again.
pub fn handed_over() -> Option<String> {
    let pipe = env::var(JOB_PIPE).ok()?.parse().ok()?;
    // SAFETY: `start_again` left this descriptor open, and nothing else here owns it.
    io::read_to_string(unsafe { File::from_raw_fd(pipe) }).ok()
}

fn start_again(job: &Job) -> io::Result<Infallible> {
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(&serde_json::to_vec(job)?)?;
    drop(writer);
    let pipe = reader.into_raw_fd();
    // SAFETY: no pointers. It clears close-on-exec on a descriptor that this function owns.
    if unsafe { libc::fcntl(pipe, libc::F_SETFD, 0) } == -1 {
        return Err(io::Error::last_os_error());
    }
    Err(Command::new(env::current_exe()?)
        .env(JOB_PIPE, pipe.to_string())
        .exec())
}
