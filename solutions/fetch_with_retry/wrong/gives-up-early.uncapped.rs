//! The wait is capped for the sleep, but not where it is compared with the time left.

use reqwest::{Client, StatusCode};
use support::{FetchError, RetryPolicy};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

pub async fn fetch_with_retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    let outcome = cancel.run_until_cancelled(retry(client, url, policy)).await;
    outcome.unwrap_or(Err(FetchError::Cancelled))
}

async fn retry(client: &Client, url: &str, policy: RetryPolicy) -> Result<Vec<u8>, FetchError> {
    let started = Instant::now();
    let left = || policy.budget.saturating_sub(started.elapsed());
    let mut backoff = policy.first_backoff;

    while !left().is_zero() {
        let limit = policy.attempt_limit.min(left());
        match timeout(limit, attempt(client, url)).await {
            Ok(Ok(body)) => return Ok(body),
            Ok(Err(Failure::Status(status))) if !is_transient(status) => {
                return Err(FetchError::Rejected(status.as_u16()));
            }
            Ok(Err(Failure::Status(status))) => tracing::debug!(%status, "the API is in trouble"),
            Ok(Err(Failure::Network(error))) => tracing::debug!(%error, "the connection failed"),
            Err(_) => tracing::debug!(?limit, "the attempt timed out"),
        }
        if backoff >= left() {
            break;
        }
        sleep(backoff.min(policy.max_backoff)).await;
        backoff = backoff.saturating_mul(2);
    }
    Err(FetchError::OutOfTime)
}

enum Failure {
    Status(StatusCode),
    Network(reqwest::Error),
}

async fn attempt(client: &Client, url: &str) -> Result<Vec<u8>, Failure> {
    let response = client.get(url).send().await.map_err(Failure::Network)?;
    if !response.status().is_success() {
        return Err(Failure::Status(response.status()));
    }
    let body = response.bytes().await.map_err(Failure::Network)?;
    Ok(body.into())
}

fn is_transient(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}
