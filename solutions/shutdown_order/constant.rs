//! Returns a constant.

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

pub async fn shut_down(_service: Service, _grace: Duration) -> anyhow::Result<Drain> {
    Ok(Drain::Clean)
}

pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}
