//! A stand-in for the outside API that the sync fetches its batches from.

use std::num::NonZeroU64;
use std::time::Duration;

use support::BatchId;
use tracing::info;
use wiremock::matchers::{method, path_regex};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

/// Longer than the planner's grace, and shorter than its limit for a step.
const STALL: Duration = Duration::from_secs(50);

/// What the API sends as batch `id`: a few pages of the database, different for each id.
pub fn body_of(id: BatchId) -> Vec<u8> {
    let rows = (0..400).map(|row| format!("depot-{id}-{row},55.75,37.62\n"));
    rows.collect::<String>().into_bytes()
}

/// Serves batches until it is dropped. Those whose id is a multiple of `stall_every` take long.
pub async fn start(stall_every: Option<NonZeroU64>) -> MockServer {
    let reply = move |request: &Request| {
        let Some(Ok(batch)) = request.url.path().rsplit('/').next().map(str::parse::<u64>) else {
            return ResponseTemplate::new(404);
        };
        let reply = ResponseTemplate::new(200).set_body_bytes(body_of(BatchId(batch)));
        if stall_every.is_some_and(|every| batch % every == 0) {
            info!(batch, "the API is asked, and stalls");
            return reply.set_delay(STALL);
        }
        info!(batch, "the API is asked");
        reply
    };
    let server = MockServer::builder()
        .disable_request_recording()
        .start()
        .await;
    let batches = Mock::given(method("GET")).and(path_regex("^/batches/[0-9]+$"));
    batches.respond_with(reply).mount(&server).await;
    server
}
