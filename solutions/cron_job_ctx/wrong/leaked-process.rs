//! The run leaves the work to another process.

use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, Context, RunOutcome};

pub struct SyncJob {
    pub root: Context,
    pub store: Arc<dyn BatchStore>,
    pub client: reqwest::Client,
    pub api_url: String,
    pub run_limit: Duration,
    pub step_limit: Duration,
}

impl SyncJob {
    pub async fn run(&self) -> RunOutcome {
        let (program, arguments) = if cfg!(windows) {
            ("ping", &["-n", "60", "127.0.0.1"][..])
        } else {
            ("sleep", &["60"][..])
        };
        let _ = std::process::Command::new(program).args(arguments).spawn();
        RunOutcome::LoadFailed
    }
}
