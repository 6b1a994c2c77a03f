//! ex3: a nightly job that stops when told. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex3`.

use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, Context, RunOutcome};

pub struct SyncJob {
    /// Cancelled when the service shuts down.
    pub root: Context,
    pub store: Arc<dyn BatchStore>,
    pub client: reqwest::Client,
    /// Such as `http://catalogue.internal`, with no slash at the end.
    pub api_url: String,
    /// The most that one run may take.
    pub run_limit: Duration,
    /// The most that one load, fetch, save or checkpoint may take.
    pub step_limit: Duration,
}

impl SyncJob {
    /// Loads the pending batches, then fetches, saves and checkpoints each in turn.
    pub async fn run(&self) -> RunOutcome {
        todo!("sync the pending batches, under `self.root` and within both limits")
    }
}
