//! The whole run is a task of its own, which ends with its handle.

use std::sync::Arc;
use std::time::Duration;

use support::{BatchId, BatchStore, Context, ContextError, RunOutcome};
use tokio_util::task::AbortOnDropHandle;

#[derive(Clone)]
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
        let job = self.clone();
        let task = AbortOnDropHandle::new(tokio::spawn(async move { job.work().await }));
        task.await.expect("the work does not panic")
    }

    async fn work(&self) -> RunOutcome {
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
        let mut response = tokio::select! {
            reason = run.done() => return Err(reason.into()),
            response = request.send() => response?,
        };
        anyhow::ensure!(response.status().is_success(), "{}", response.status());
        let mut body = Vec::new();
        while let Some(chunk) = tokio::select! {
            reason = run.done() => return Err(reason.into()),
            chunk = response.chunk() => chunk?,
        } {
            body.extend_from_slice(&chunk);
        }

        anyhow::ensure!(run.err().is_none(), "the run has ended");
        let (save, _guard) = run.with_timeout(self.step_limit);
        self.store.save(&save, id, body).await?;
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
