//! Takes a root that has already ended for proof that the jobs have too.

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
    let was_live = service.root.err().is_none();
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop(); // <- here
    let drain = if was_live && timeout(grace, jobs.done()).await.is_err() {
        Drain::TimedOut
    } else {
        Drain::Clean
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
