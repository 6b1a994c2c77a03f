//! ex9: retries inside one budget. The lesson and the whole contract are in README.md.
//!
//! Check your answer with `cargo run -p checker -- ex9`.

use reqwest::Client;
use support::{FetchError, RetryPolicy};
use tokio_util::sync::CancellationToken;

/// Sends `GET url` until it has the whole body of a 2xx reply, or there is no point in going on.
pub async fn fetch_with_retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    let _ = (client, url, policy, cancel);
    todo!("attempt, wait and attempt again, within the policy's limits and until cancelled")
}
