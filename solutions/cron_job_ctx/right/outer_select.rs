//! One race around the whole run; a step that finds the run ended just waits to be dropped.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{Either, select};
use support::{BatchStore, CancelGuard, Context, ContextError, RunOutcome};
use tokio::time::{Instant, timeout};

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
        let (run, _guard) = limited(&self.root, self.run_limit);
        let ended = std::pin::pin!(run.done());
        match select(ended, Box::pin(self.work(&run))).await {
            Either::Right((outcome, _)) => outcome,
            Either::Left((ContextError::Cancelled, _)) => {
                tracing::info!("shutting down");
                RunOutcome::Cancelled
            }
            Either::Left((ContextError::DeadlineExceeded, _)) => {
                tracing::warn!("over budget");
                RunOutcome::OutOfTime
            }
        }
    }

    async fn work(&self, run: &Context) -> RunOutcome {
        let (ctx, _guard) = self.next_step(run).await;
        let Ok(ids) = self.store.load_pending(&ctx).await else {
            tracing::error!("load failed");
            return RunOutcome::LoadFailed;
        };
        let (mut saved, mut failed) = (0, 0);
        for id in ids {
            let attempt = async {
                let _turn = self.next_step(run).await;
                let body = timeout(self.step_limit, async {
                    let url = format!("{}/batches/{}", self.api_url, id.0);
                    let response = self.client.get(url).send().await.ok()?;
                    response
                        .status()
                        .is_success()
                        .then_some(response)?
                        .bytes()
                        .await
                        .ok()
                });
                let body = body.await.ok()??;
                let (ctx, _guard) = self.next_step(run).await;
                self.store.save(&ctx, id, body.into()).await.ok()?;
                if failed == 0 {
                    let (ctx, _guard) = self.next_step(run).await;
                    self.store.checkpoint(&ctx, id).await.ok()?;
                }
                Some(())
            };
            if attempt.await.is_some() {
                saved += 1;
            } else {
                tracing::warn!("batch {id} failed");
                failed += 1;
            }
        }
        RunOutcome::Completed { saved, failed }
    }

    async fn next_step(&self, run: &Context) -> (Context, CancelGuard) {
        if run.err().is_some() {
            pending::<()>().await;
        }
        limited(run, self.step_limit)
    }
}

fn limited(parent: &Context, limit: Duration) -> (Context, CancelGuard) {
    match Instant::now().checked_add(limit) {
        Some(deadline) => parent.with_deadline(deadline),
        None => parent.with_cancel(),
    }
}
