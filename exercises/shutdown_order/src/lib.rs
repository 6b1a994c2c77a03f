//! ex4: shut down in the right order. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex4`.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler};

/// What `main` holds while the service runs.
pub struct Service {
    /// Every job's context descends from this one.
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

/// Cancels the root, stops the scheduler, waits for running jobs for at most `grace`, and then
/// closes the store. Says whether the jobs ended in time, unless closing fails.
pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    let _ = (&service, grace);
    todo!("take the four steps in order")
}

/// Listens for SIGTERM and SIGINT from this call on. The future is ready once either has come.
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { todo!("wait for either signal") })
}
