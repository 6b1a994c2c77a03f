//! The token is forgotten once the head is in.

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
    retry(client, url, policy, cancel).await
}

async fn retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    let started = Instant::now();
    let left = || policy.budget.saturating_sub(started.elapsed());
    let mut backoff = policy.first_backoff.min(policy.max_backoff);

    while !left().is_zero() {
        let limit = policy.attempt_limit.min(left());
        let began = Instant::now();
        let sent = cancel
            .run_until_cancelled(timeout(limit, client.get(url).send()))
            .await
            .ok_or(FetchError::Cancelled)?;
        let outcome = match sent {
            Ok(sent) => timeout(limit.saturating_sub(began.elapsed()), read(sent)).await,
            Err(elapsed) => Err(elapsed),
        };
        match outcome {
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
        cancel
            .run_until_cancelled(sleep(backoff))
            .await
            .ok_or(FetchError::Cancelled)?;
        backoff = backoff.saturating_mul(2).min(policy.max_backoff);
    }
    Err(FetchError::OutOfTime)
}

enum Failure {
    Status(StatusCode),
    Network(reqwest::Error),
}

async fn read(sent: reqwest::Result<reqwest::Response>) -> Result<Vec<u8>, Failure> {
    let response = sent.map_err(Failure::Network)?;
    if !response.status().is_success() {
        return Err(Failure::Status(response.status()));
    }
    let body = response.bytes().await.map_err(Failure::Network)?;
    Ok(body.into())
}

fn is_transient(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}
