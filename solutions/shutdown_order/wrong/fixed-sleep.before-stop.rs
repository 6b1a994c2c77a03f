//! Gives the jobs a moment to notice before it stops the scheduler.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio::time::{sleep, timeout};

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    sleep(Duration::from_millis(100)).await;
    let jobs = service.scheduler.stop(); // <- here
    let drain = match timeout(grace, jobs.done()).await {
        Ok(_) => Drain::Clean,
        Err(_) => Drain::TimedOut,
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
