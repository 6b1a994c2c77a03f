//! Cancels the root only once the wait is over.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio::time::timeout;

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    let jobs = service.scheduler.stop();
    let drain = match timeout(grace, jobs.done()).await {
        Ok(_) => Drain::Clean,
        Err(_) => Drain::TimedOut,
    };
    service.cancel_root.cancel(); // <- here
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
