//! Each attempt is a task in a `JoinSet`, and a `Context` keeps the time.

use std::time::Duration;

use reqwest::Client;
use support::{Context, FetchError, RetryPolicy};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub async fn fetch_with_retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    let (call, _guard) = Context::background().with_timeout(policy.budget);
    let mut wait = policy.first_backoff.min(policy.max_backoff);
    while !cancel.is_cancelled() {
        if call.err().is_some() {
            return Err(FetchError::OutOfTime);
        }
        let (attempt, _guard) = call.with_timeout(policy.attempt_limit);
        let mut tasks = JoinSet::new();
        let request = client.get(url);
        tasks.spawn(async move {
            let response = request.send().await.ok()?;
            match response.status().as_u16() {
                200..300 => Some(Ok(response.bytes().await.ok()?.to_vec())),
                429 | 500..600 => None,
                status => Some(Err(FetchError::Rejected(status))),
            }
        });
        tokio::select! {
            () = cancel.cancelled() => break,
            _ = attempt.done() => tasks.shutdown().await,
            joined = tasks.join_next() => {
                if let Some(Ok(Some(verdict))) = joined {
                    return verdict;
                }
            }
        }
        if call.remaining().unwrap_or(Duration::MAX) <= wait {
            return Err(FetchError::OutOfTime);
        }
        let _ = tokio::time::timeout(wait, cancel.cancelled()).await;
        wait = policy.max_backoff.min(wait.saturating_mul(2));
    }
    Err(FetchError::Cancelled)
}
