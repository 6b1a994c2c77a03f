//! Runs your sync job twice against a mock API, in real time. A deploy interrupts the first run.
//!
//! Change the constants, and predict what the second run will fetch.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use cron_job_ctx::SyncJob;
use support::{BatchId, BatchStore, Context, async_trait};
use tokio::time::{Instant, sleep};
use tracing::{Level, info};
use wiremock::matchers::{any, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

const BATCHES: u64 = 6;
const BROKEN_BATCH: u64 = 5;
const REPLY_TAKES: Duration = Duration::from_millis(200);
const DEPLOY_AFTER: Duration = Duration::from_millis(500);
const RUN_LIMIT: Duration = Duration::from_secs(5);
const STEP_LIMIT: Duration = Duration::from_secs(1);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let logs = tracing_subscriber::fmt().with_max_level(Level::INFO);
    logs.with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .init();
    let api = start_api().await;
    let store = Arc::new(MemoryStore::default());

    for deploy_after in [DEPLOY_AFTER, Duration::MAX] {
        let (root, shutdown) = Context::background().with_cancel();
        let job = SyncJob {
            root,
            store: store.clone(),
            client: reqwest::Client::builder().no_proxy().build()?,
            api_url: api.uri(),
            run_limit: RUN_LIMIT,
            step_limit: STEP_LIMIT,
        };
        let started = Instant::now();
        let mut run = tokio::spawn(async move { job.run().await });
        let outcome = tokio::select! {
            outcome = &mut run => outcome,
            () = sleep(deploy_after) => {
                info!("deploy: cancelling the root");
                shutdown.cancel();
                run.await
            }
        };
        let Ok(outcome) = outcome else {
            println!("The run panicked. If that is the todo!(), write src/lib.rs and come back.");
            break;
        };
        println!("{outcome:?} after {:.0?}\n", started.elapsed());
    }
    Ok(())
}

async fn start_api() -> MockServer {
    let api = MockServer::start().await;
    let reply = |status| ResponseTemplate::new(status).set_delay(REPLY_TAKES);
    let broken = Mock::given(path(format!("/batches/{BROKEN_BATCH}"))).respond_with(reply(503));
    broken.mount(&api).await;
    let others = Mock::given(any()).respond_with(reply(200).set_body_string("depots"));
    others.mount(&api).await;
    api
}

/// Never waits, so it has no need to watch its contexts.
#[derive(Default)]
struct MemoryStore {
    checkpoint: Mutex<u64>,
}

#[async_trait]
impl BatchStore for MemoryStore {
    async fn load_pending(&self, _: &Context) -> anyhow::Result<Vec<BatchId>> {
        let first = *self.checkpoint.lock().unwrap() + 1;
        info!("store: batches {first} to {BATCHES} are pending");
        Ok((first..=BATCHES).map(BatchId).collect())
    }

    async fn save(&self, ctx: &Context, id: BatchId, _: Vec<u8>) -> anyhow::Result<()> {
        info!("store: saved {id}, with {:.0?} left", ctx.remaining());
        Ok(())
    }

    async fn checkpoint(&self, _: &Context, id: BatchId) -> anyhow::Result<()> {
        info!("store: checkpoint at {id}");
        *self.checkpoint.lock().unwrap() = id.0;
        Ok(())
    }

    async fn close(&self) -> anyhow::Result<()> {
        Ok(())
    }
}
