//! All that the adapter needs of the checks. Its types are aliases only.

use std::pin::Pin;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

type Boxed = Pin<Box<dyn Future<Output = ()> + Send>>;

pub type Job = Box<dyn FnMut() -> Boxed + Send>;

/// The answer's `run_every`.
pub type Answer = fn(Duration, CancellationToken, Job) -> Boxed;
