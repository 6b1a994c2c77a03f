//! Does nothing, and says that the time is up.

use reqwest::Client;
use support::{FetchError, RetryPolicy};
use tokio_util::sync::CancellationToken;

pub async fn fetch_with_retry(
    _: &Client,
    _: &str,
    _: RetryPolicy,
    _: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    Err(FetchError::OutOfTime)
}
