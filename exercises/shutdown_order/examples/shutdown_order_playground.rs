//! A small service around your two functions. Start it, then press Ctrl-C or `kill` it:
//!
//!     cargo run -p shutdown_order --example shutdown_order_playground
//!
//! Add `-- stuck` for a job that ignores the root.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, panic, process};

use shutdown_order::{Service, shut_down, shutdown_signal};
use support::{BatchId, BatchStore, Context, Schedule, Scheduler, async_trait};
use tokio::time::{Instant, sleep, timeout};

const GRACE: Duration = Duration::from_secs(2);
/// With no signal by then, the playground shuts down by itself.
const PATIENCE: Duration = Duration::from_secs(20);

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    explain_todos();
    let signal = shutdown_signal()?;

    let (root, cancel_root) = Context::background().with_cancel();
    let store = Arc::new(Store::default());
    let scheduler = Scheduler::new();
    let stuck = env::args().any(|argument| argument == "stuck");
    let job_ctx = if stuck {
        root.without_cancel()
    } else {
        root.clone()
    };
    let job_store = Arc::clone(&store);
    scheduler.add(Schedule::every(Duration::from_secs(3)), move || {
        sync(job_ctx.clone(), Arc::clone(&job_store))
    });

    println!(
        "main:  process {} is up; a job starts every 3 s",
        process::id()
    );
    match timeout(PATIENCE, tokio::spawn(signal)).await {
        Ok(Ok(())) => println!("main:  got a signal"),
        Ok(Err(_)) => sleep(Duration::from_secs(4)).await,
        Err(_) => println!("main:  no signal in {PATIENCE:?}"),
    }

    println!("main:  shutting down, with {GRACE:?} of grace");
    let start = Instant::now();
    let service = Service {
        root,
        cancel_root,
        scheduler,
        store,
    };
    if let Ok(result) = tokio::spawn(shut_down(service, GRACE)).await {
        println!("main:  {result:?} after {:.1?}", start.elapsed());
    }
    Ok(())
}

/// Saves batches until `ctx` ends, and then needs a moment to roll back.
async fn sync(ctx: Context, store: Arc<Store>) {
    for id in (1..=8).map(BatchId) {
        if let Err(error) = store.save(&ctx, id, Vec::new()).await {
            println!("job:   batch {id}: {error}; rolling back");
            sleep(Duration::from_millis(600)).await;
            break;
        }
    }
    println!("job:   ended");
}

#[derive(Default)]
struct Store {
    closed: AtomicBool,
}

#[async_trait]
impl BatchStore for Store {
    async fn load_pending(&self, _: &Context) -> anyhow::Result<Vec<BatchId>> {
        Ok(Vec::new())
    }

    async fn save(&self, ctx: &Context, id: BatchId, _: Vec<u8>) -> anyhow::Result<()> {
        if let Ok(reason) = timeout(Duration::from_millis(700), ctx.done()).await {
            return Err(reason.into());
        }
        anyhow::ensure!(!self.closed.load(Ordering::Relaxed), "the store is closed");
        println!("store: saved batch {id}");
        Ok(())
    }

    async fn checkpoint(&self, _: &Context, _: BatchId) -> anyhow::Result<()> {
        Ok(())
    }

    async fn close(&self) -> anyhow::Result<()> {
        self.closed.store(true, Ordering::Relaxed);
        println!("store: closing");
        sleep(Duration::from_millis(300)).await;
        println!("store: flushed and closed");
        Ok(())
    }
}

/// Turns the stub's `todo!()`s into a note, so that each function can be tried without the other.
fn explain_todos() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        match (info.payload_as_str(), info.location()) {
            (Some(text), Some(line)) if text.starts_with("not yet implemented") => {
                println!("{line}: {text}; going on without it");
            }
            _ => report(info),
        }
    }));
}
