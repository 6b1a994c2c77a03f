//! Puts the grace period on the context from `stop`, and listens in a task that ends with the future.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::ContextError;
use support::{BatchStore, CancelGuard, Context, Drain, Scheduler, Signal};
use tokio_util::task::AbortOnDropHandle;

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    let (wait, _guard) = service.scheduler.stop().with_timeout(grace);
    let drain = match wait.done().await {
        ContextError::Cancelled => Drain::Clean,
        ContextError::DeadlineExceeded => Drain::TimedOut,
    };
    if let Err(error) = service.store.close().await {
        anyhow::bail!("the store did not close: {error}");
    }
    Ok(drain)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = Signal::terminate()?;
    let mut interrupt = Signal::interrupt()?;
    let listener = AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::select! {
            () = terminate.recv() => {}
            () = interrupt.recv() => {}
        }
    }));
    Ok(async move { listener.await.expect("the listener does not panic") })
}
