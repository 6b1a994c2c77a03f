//! Ties a process to the one that started it, through its standard input.
//!
//! The input closes when the parent ends, however it ends, and the child then ends too. A line on
//! it stands for SIGTERM on Windows, where one process cannot send that to another.

use std::{env, io, process, thread};

use support::Signal;
use tokio::sync::Notify;

/// Set by a parent that holds the other end of standard input.
pub const HELD: &str = "DEMO_LIFELINE";

static ASKED: Notify = Notify::const_new();

pub fn watch() {
    if env::var_os(HELD).is_some() {
        thread::spawn(|| {
            for _ in io::stdin().lines().map_while(Result::ok) {
                ASKED.notify_one();
            }
            process::exit(1)
        });
    }
}

/// Ready once the parent has asked this process to stop.
pub async fn parent_asks() {
    ASKED.notified().await;
}

/// Ready on any request to stop, for the processes that must not depend on ex4 for that.
pub fn stop_request() -> io::Result<impl Future<Output = ()>> {
    let mut signals = [Signal::terminate()?, Signal::interrupt()?];
    Ok(async move {
        let heard = signals.iter_mut().map(|signal| Box::pin(signal.recv()));
        tokio::select! {
            _ = futures::future::select_all(heard) => {}
            () = parent_asks() => {}
        }
    })
}
