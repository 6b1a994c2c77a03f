//! The budget is one timer around the loop, and the body is read chunk by chunk.

use reqwest::Client;
use support::{FetchError, RetryPolicy};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

pub async fn fetch_with_retry(
    client: &Client,
    url: &str,
    policy: RetryPolicy,
    cancel: &CancellationToken,
) -> Result<Vec<u8>, FetchError> {
    if policy.budget.is_zero() {
        return Err(FetchError::OutOfTime);
    }
    let start = Instant::now();
    let attempts = async {
        let mut failures = 0;
        loop {
            if let Ok(Ok(Some(verdict))) =
                timeout(policy.attempt_limit, download(client, url)).await
            {
                return verdict;
            }
            let factor = 2_u32.saturating_pow(failures);
            let wait = policy
                .first_backoff
                .saturating_mul(factor)
                .min(policy.max_backoff);
            if start.elapsed().saturating_add(wait) >= policy.budget {
                return Err(FetchError::OutOfTime);
            }
            sleep(wait).await;
            failures += 1;
        }
    };
    tokio::select! {
        biased;
        () = cancel.cancelled() => Err(FetchError::Cancelled),
        () = sleep(policy.budget) => Err(FetchError::OutOfTime),
        verdict = attempts => verdict,
    }
}

async fn download(
    client: &Client,
    url: &str,
) -> reqwest::Result<Option<Result<Vec<u8>, FetchError>>> {
    let mut response = client.get(url).send().await?;
    let status = response.status();
    if status.is_server_error() || status == 429 {
        return Ok(None);
    }
    if !status.is_success() {
        return Ok(Some(Err(FetchError::Rejected(status.as_u16()))));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
    }
    Ok(Some(Ok(body)))
}
