//! Also gives up the wait when the root ends.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio::time::sleep;

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop();
    let drain = tokio::select! {
        biased;
        _ = jobs.done() => Drain::Clean,
        _ = service.root.done() => Drain::TimedOut,
        () = sleep(grace) => Drain::TimedOut,
    };
    service.store.close().await?;
    Ok(drain)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = Signal::terminate()?;
    let mut interrupt = Signal::interrupt()?;
    Ok(async move {
        tokio::select! {
            () = terminate.recv() => {}
            () = interrupt.recv() => {}
        }
    })
}
