//! ex5: the Route Planner's life cycle. The lesson and the whole contract are in README.md.

use std::sync::Arc;
use std::time::Duration;

use support::{Context, Drain, Jobs, Server};

pub struct Planner {
    /// Ends when the process is asked to stop.
    pub root: Context,
    pub server: Arc<dyn Server>,
    pub jobs: Arc<dyn Jobs>,
    /// How long requests in flight may go on, from the start of the shutdown.
    pub request_grace: Duration,
    /// How long the shutdown may wait in all, from its start.
    pub total_grace: Duration,
}

/// Runs the server and the jobs until `root` ends or the server does, then shuts both down.
pub async fn run(planner: Planner) -> anyhow::Result<Drain> {
    todo!("run the parts until {:?} ends", planner.root)
}
