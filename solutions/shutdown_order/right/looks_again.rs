//! Races in any order and asks `stop` again afterwards; listens with tokio's own types.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use support::{BatchStore, CancelGuard, Context, Drain, Scheduler};

pub struct Service {
    pub root: Context,
    pub cancel_root: CancelGuard,
    pub scheduler: Scheduler,
    pub store: Arc<dyn BatchStore>,
}

pub async fn shut_down(service: Service, grace: Duration) -> anyhow::Result<Drain> {
    service.cancel_root.cancel();
    let jobs = service.scheduler.stop();
    let closing = service.store.close();
    let (limit, _guard) = Context::background().with_timeout(grace);
    tokio::select! {
        _ = limit.done() => tracing::info!("the grace period is over"),
        _ = jobs.done() => tracing::info!("no job is running"),
    }
    let drain = match service.scheduler.stop().err() {
        Some(_) => Drain::Clean,
        None => Drain::TimedOut,
    };
    closing.await?;
    Ok(drain)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut terminate, mut interrupt) = {
        use tokio::signal::unix::{SignalKind, signal};
        (
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        )
    };
    #[cfg(windows)]
    let (mut terminate, mut interrupt) = {
        use tokio::signal::windows::{ctrl_c, ctrl_close};
        (ctrl_close()?, ctrl_c()?)
    };
    Ok(std::future::poll_fn(move |cx| {
        match terminate.poll_recv(cx) {
            std::task::Poll::Pending => interrupt.poll_recv(cx).map(drop),
            ready => ready.map(drop),
        }
    }))
}
