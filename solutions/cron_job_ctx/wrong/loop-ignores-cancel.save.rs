//! Takes a fetch that has won its race for proof that the run is live.

use std::sync::Arc;
use std::time::Duration;

use support::{BatchId, BatchStore, Context, ContextError, RunOutcome};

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
        let (run, _run_guard) = self.root.with_timeout(self.run_limit);
        if let Some(reason) = run.err() {
            return stopped(reason);
        }
        let (load, _load_guard) = run.with_timeout(self.step_limit);
        let pending = match (self.store.load_pending(&load).await, run.err()) {
            (_, Some(reason)) => return stopped(reason),
            (Ok(pending), None) => pending,
            (Err(error), None) => {
                tracing::error!(target: "sync", ?error, "load failed");
                return RunOutcome::LoadFailed;
            }
        };

        let mut failures = Vec::new();
        for &id in &pending {
            let result = self.batch(&run, id, failures.is_empty()).await;
            if let Some(reason) = run.err() {
                return stopped(reason);
            }
            if let Err(error) = result {
                tracing::warn!(target: "sync", ?error, "batch {id} failed");
                failures.push(id);
            }
        }
        RunOutcome::Completed {
            saved: pending.len() - failures.len(),
            failed: failures.len(),
        }
    }

    async fn batch(&self, run: &Context, id: BatchId, unbroken: bool) -> anyhow::Result<()> {
        let request = self
            .client
            .get(format!("{}/batches/{id}", self.api_url))
            .timeout(self.step_limit);
        let download = async {
            let response = request.send().await?;
            anyhow::ensure!(response.status().is_success(), "{}", response.status());
            Ok(response.bytes().await?.to_vec())
        };
        let body = tokio::select! {
            reason = run.done() => return Err(reason.into()),
            body = download => body?,
        };

        let (save, _guard) = run.with_timeout(self.step_limit);
        self.store.save(&save, id, body).await?; // <- here
        if unbroken {
            anyhow::ensure!(run.err().is_none(), "the run has ended");
            let (checkpoint, _guard) = run.with_timeout(self.step_limit);
            self.store.checkpoint(&checkpoint, id).await?;
        }
        Ok(())
    }
}

fn stopped(reason: ContextError) -> RunOutcome {
    if reason == ContextError::Cancelled {
        tracing::debug!(target: "sync", "stopped");
        RunOutcome::Cancelled
    } else {
        tracing::warn!(target: "sync", "out of time");
        RunOutcome::OutOfTime
    }
}
