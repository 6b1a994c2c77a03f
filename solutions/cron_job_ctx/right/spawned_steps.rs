//! Each step is a task of its own, which ends with its handle.

use std::sync::Arc;
use std::time::Duration;

use support::{BatchId, BatchStore, Context, ContextError, RunOutcome};
use tokio_util::task::AbortOnDropHandle;

pub struct SyncJob {
    pub root: Context,
    pub store: Arc<dyn BatchStore>,
    pub client: reqwest::Client,
    pub api_url: String,
    pub run_limit: Duration,
    pub step_limit: Duration,
}

enum Halt {
    Run(ContextError),
    Step(anyhow::Error),
}

impl SyncJob {
    pub async fn run(&self) -> RunOutcome {
        let (run, guard) = self.root.with_timeout(self.run_limit);
        let result = self.all(&run).await;
        guard.cancel();
        match result {
            Ok(outcome) => outcome,
            Err(Halt::Step(error)) => {
                tracing::error!(%error, "nothing loaded");
                RunOutcome::LoadFailed
            }
            Err(Halt::Run(ContextError::Cancelled)) => {
                tracing::info!("told to stop");
                RunOutcome::Cancelled
            }
            Err(Halt::Run(ContextError::DeadlineExceeded)) => {
                tracing::warn!("ran out of time");
                RunOutcome::OutOfTime
            }
        }
    }

    async fn all(&self, run: &Context) -> Result<RunOutcome, Halt> {
        let load = |ctx, store: Arc<dyn BatchStore>| async move { store.load_pending(&ctx).await };
        let (mut saved, mut failed) = (0, 0);
        for id in self.spawn(run, load).await? {
            match self.one(run, id, failed).await {
                Ok(()) => saved += 1,
                Err(Halt::Step(error)) => {
                    tracing::warn!(%error, %id, "skipped");
                    failed += 1;
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(RunOutcome::Completed { saved, failed })
    }

    async fn one(&self, run: &Context, id: BatchId, failed: usize) -> Result<(), Halt> {
        let request = self.client.get(format!("{}/batches/{id}", self.api_url));
        let fetch = |_, _| async move {
            let response = request.send().await?;
            let status = response.status().as_u16();
            let body = response.bytes().await?;
            anyhow::ensure!((200..300).contains(&status), "status {status}");
            Ok(body.to_vec())
        };
        let body = self.spawn(run, fetch).await?;
        self.spawn(
            run,
            |ctx, store| async move { store.save(&ctx, id, body).await },
        )
        .await?;
        if failed == 0 {
            self.spawn(
                run,
                |ctx, store| async move { store.checkpoint(&ctx, id).await },
            )
            .await?;
        }
        Ok(())
    }

    async fn spawn<T: Send + 'static, Fut>(
        &self,
        run: &Context,
        work: impl FnOnce(Context, Arc<dyn BatchStore>) -> Fut,
    ) -> Result<T, Halt>
    where
        Fut: Future<Output = anyhow::Result<T>> + Send + 'static,
    {
        let (step, _guard) = run.with_timeout(self.step_limit);
        let result = match step.err() {
            Some(reason) => Err(reason.into()),
            None => {
                let task = tokio::spawn(work(step.clone(), Arc::clone(&self.store)));
                tokio::select! {
                    joined = AbortOnDropHandle::new(task) => joined.unwrap_or_else(|panic| Err(panic.into())),
                    reason = step.done() => Err(reason.into()),
                }
            }
        };
        result.map_err(|error| run.err().map_or(Halt::Step(error), Halt::Run))
    }
}
