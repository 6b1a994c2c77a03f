//! Reads the body of a reply that is not 2xx outside the race.

use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use support::{BatchId, BatchStore, Context, ContextError, RunOutcome};
use tracing::{error, info, warn};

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
        let (run, _guard) = self.root.with_timeout(self.run_limit);
        match self.sync_pending(&run).await {
            Ok(outcome) => outcome,
            Err(ContextError::Cancelled) => {
                info!("sync stopped: the service is shutting down");
                RunOutcome::Cancelled
            }
            Err(ContextError::DeadlineExceeded) => {
                warn!("sync stopped: out of time");
                RunOutcome::OutOfTime
            }
        }
    }

    async fn sync_pending(&self, run: &Context) -> Result<RunOutcome, ContextError> {
        let load = |ctx| async move { self.store.load_pending(&ctx).await };
        let pending = match self.step(run, load).await {
            Ok(pending) => pending,
            Err(error) => {
                ensure_live(run)?;
                error!("cannot load the pending batches: {error:#}");
                return Ok(RunOutcome::LoadFailed);
            }
        };

        let (mut saved, mut failed) = (0, 0);
        for id in pending {
            match self.sync_batch(run, id, failed == 0).await {
                Ok(()) => saved += 1,
                Err(error) => {
                    ensure_live(run)?;
                    warn!(%id, "batch failed: {error:#}");
                    failed += 1;
                }
            }
        }
        Ok(RunOutcome::Completed { saved, failed })
    }

    async fn sync_batch(&self, run: &Context, id: BatchId, checkpoint: bool) -> anyhow::Result<()> {
        let body = self.step(run, |ctx| self.fetch(ctx, id)).await?;
        let save = |ctx| async move { self.store.save(&ctx, id, body).await };
        self.step(run, save).await?;
        if checkpoint {
            let advance = |ctx| async move { self.store.checkpoint(&ctx, id).await };
            self.step(run, advance).await?;
        }
        Ok(())
    }

    async fn step<T, Fut>(
        &self,
        run: &Context,
        work: impl FnOnce(Context) -> Fut,
    ) -> anyhow::Result<T>
    where
        Fut: Future<Output = anyhow::Result<T>>,
    {
        ensure_live(run)?;
        let (step, _guard) = run.with_timeout(self.step_limit);
        work(step).await
    }

    async fn fetch(&self, ctx: Context, id: BatchId) -> anyhow::Result<Vec<u8>> {
        self.download(&ctx, id).await
    }

    async fn download(&self, ctx: &Context, id: BatchId) -> anyhow::Result<Vec<u8>> {
        let url = format!("{}/batches/{id}", self.api_url);
        let response = tokio::select! {
            reason = ctx.done() => return Err(reason.into()),
            response = self.client.get(url).send() => response?,
        };
        let status = response.status();
        if !status.is_success() {
            let details = response.text().await;
            bail!("the API answered {status}: {details:?}");
        }
        tokio::select! {
            reason = ctx.done() => Err(reason.into()),
            body = response.bytes() => Ok(body?.into()),
        }
    }
}

fn ensure_live(ctx: &Context) -> Result<(), ContextError> {
    ctx.err().map_or(Ok(()), Err)
}
