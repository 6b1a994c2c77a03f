//! Lets a zero grace period win by chance when no job is running.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop();
    let (limit, _guard) = Context::background().with_timeout(grace);
    let drain = tokio::select! {
        _ = jobs.done() => Drain::Clean,
        _ = limit.done() => Drain::TimedOut,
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
