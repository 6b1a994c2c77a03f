//! One flat loop, with reqwest's own timeout and a race at each await.

use std::time::Duration;

use reqwest::Client;
use support::{FetchError, RetryPolicy};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

pub async fn fetch_with_retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    let deadline = Instant::now().checked_add(policy.budget);
    let left = || deadline.map_or(Duration::MAX, |deadline| deadline - Instant::now());
    let mut uncapped = policy.first_backoff;
    loop {
        if cancel.is_cancelled() {
            return Err(FetchError::Cancelled);
        }
        if left().is_zero() {
            return Err(FetchError::OutOfTime);
        }
        let request = client.get(url).timeout(left().min(policy.attempt_limit));
        let sent = or_cancelled(cancel, request.send()).await?;
        if let Ok(response) = sent {
            match response.status().as_u16() {
                200..=299 => {
                    if let Ok(body) = or_cancelled(cancel, response.bytes()).await? {
                        return Ok(body.to_vec());
                    }
                }
                429 | 500..=599 => {}
                status => return Err(FetchError::Rejected(status)),
            }
        }
        let wait = uncapped.min(policy.max_backoff);
        if wait > left() {
            return Err(FetchError::OutOfTime);
        }
        or_cancelled(cancel, sleep(wait)).await?;
        uncapped = uncapped.saturating_add(uncapped);
    }
}

async fn or_cancelled<T>(
    cancel: &CancellationToken,
    work: impl Future<Output = T>,
) -> Result<T, FetchError> {
    tokio::select! {
        done = work => Ok(done),
        () = cancel.cancelled() => Err(FetchError::Cancelled),
    }
}
