//! Returns a constant.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub async fn run_every<F>(_period: Duration, _stop: CancellationToken, _job: F) {}
