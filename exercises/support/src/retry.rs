//! The limits and the endings of a fetch that retries.

use std::error::Error;
use std::fmt;
use std::time::Duration;

/// How long to keep trying, and how long to wait in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RetryPolicy {
    /// The most that the whole call may take, with all its attempts and waits.
    pub budget: Duration,
    /// The most that one attempt may take, with its whole body.
    pub attempt_limit: Duration,
    /// The wait after the first failure. Each later wait is twice the one before.
    pub first_backoff: Duration,
    /// The most that any wait may take, the first too.
    pub max_backoff: Duration,
}

/// Why a fetch ended without a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FetchError {
    /// The caller's token was cancelled.
    Cancelled,
    /// The budget is used up, or leaves no time for another attempt.
    OutOfTime,
    /// The API answered with this status, which trying again would not change.
    Rejected(u16),
}

impl fmt::Display for FetchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the fetch was cancelled"),
            Self::OutOfTime => f.write_str("the fetch ran out of time"),
            Self::Rejected(status) => write!(f, "the API answered with status {status}"),
        }
    }
}

impl Error for FetchError {}
