//! Drops the guard, and measures the grace period with a context that is cut loose from the root.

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
    let Service {
        root,
        cancel_root,
        scheduler,
        store,
    } = service;
    drop(cancel_root);
    let jobs = scheduler.stop();
    let (limit, _guard) = root.without_cancel().with_timeout(grace);
    let drain = tokio::select! {
        biased;
        _ = jobs.done() => Drain::Clean,
        _ = limit.done() => Drain::TimedOut,
    };
    store.close().await.map(|()| drain)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut signals = [Signal::terminate()?, Signal::interrupt()?];
    Ok(async move {
        futures::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}
