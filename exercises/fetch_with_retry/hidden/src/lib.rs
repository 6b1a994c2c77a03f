//! The hidden checks of ex9.
//!
//! A check writes a [`script`]: a policy, the API's replies, and when the token is cancelled. The
//! contract turns that into a [`plan`], the [`stage`] plays it to the answer, and the [`diagnosis`]
//! explains the first point at which the two part.

mod checks;
mod diagnosis;
#[cfg(test)]
mod facts;
mod mistakes;
mod picture;
mod plan;
mod script;
mod stage;

use harness::{BoxFuture, Check, checks};
use reqwest::Client;
use support::{FetchError, RetryPolicy};
use tokio_util::sync::CancellationToken;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

pub type Fetched = Result<Vec<u8>, FetchError>;

#[derive(Clone, Copy)]
pub struct Answer {
    pub fetch_with_retry:
        fn(Client, String, RetryPolicy, CancellationToken) -> BoxFuture<'static, Fetched>,
}

pub const CHECKS: &[Check<Answer>] = checks![
    6 "returns the body of any 2xx reply, byte for byte" => checks::success,
    8 "retries 429, 5xx and broken connections" => checks::transient_failures,
    7 "returns any other status at once" => checks::permanent_failures,
    3 "does not wait for the body of an error" => checks::stalled_errors,
    8 "doubles the wait, up to max_backoff" => checks::backoff,
    9 "gives up on a silent request at attempt_limit" => checks::silent_head,
    8 "counts the body within attempt_limit" => checks::stalled_body,
    4 "keeps trying for as long as the budget allows" => checks::long_outage,
    10 "returns OutOfTime when the budget ends during an attempt" => checks::budget_in_attempt,
    8 "returns OutOfTime in place of a wait that does not fit" => checks::wait_does_not_fit,
    6 "stops when cancelled during a request" => checks::cancelled_in_head,
    5 "stops when cancelled during a body" => checks::cancelled_in_body,
    8 "stops when cancelled during a wait" => checks::cancelled_in_wait,
    4 "starts nothing if it is over before it begins" => checks::over_at_the_start,
    3 "takes any duration, from zero to Duration::MAX" => checks::extremes,
    3 "leaves nothing running wherever it is dropped" => checks::when_dropped,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
