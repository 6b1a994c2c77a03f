//! Your function against a local API that misbehaves, on the real clock:
//!
//!     cargo run -p fetch_with_retry --example fetch_with_retry_playground
//!
//! Each scene is played twice: by one plain request, and by your function.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fetch_with_retry::fetch_with_retry;
use reqwest::Client;
use support::RetryPolicy;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

const POLICY: RetryPolicy = RetryPolicy {
    budget: Duration::from_millis(1200),
    attempt_limit: Duration::from_millis(400),
    first_backoff: Duration::from_millis(100),
    max_backoff: Duration::from_millis(800),
};
/// The playground stops waiting for a call after this long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug)]
enum Reply {
    Status(u16),
    Silence,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    use Reply::{Silence, Status};
    // A short note for a `todo!()`, in place of a backtrace.
    std::panic::set_hook(Box::new(|panic| println!("  {panic}")));
    let client = Client::builder().no_proxy().build()?;
    println!("{POLICY:#?}");
    let shutdown = Some(Duration::from_millis(450));
    let scenes: [(&str, &[Reply], _); 5] = [
        ("a restart", &[Status(503), Status(503), Status(200)], None),
        ("a dead connection", &[Silence, Status(200)], None),
        ("a missing batch", &[Status(404)], None),
        ("an outage", &[Status(503)], None),
        (
            "a shutdown, 450 ms into an outage",
            &[Status(503)],
            shutdown,
        ),
    ];
    for (name, replies, cancel_after) in scenes {
        println!("\n{name}\n  one plain request");
        let api = start_api(replies).await;
        let request = client.get(api.uri()).send();
        report(async { request.await.map(|response| response.status()) }).await;

        println!("  your function");
        let api = start_api(replies).await;
        let (client, url, cancel) = (client.clone(), api.uri(), CancellationToken::new());
        if let Some(delay) = cancel_after {
            let cancel = cancel.clone();
            tokio::spawn(async move {
                sleep(delay).await;
                cancel.cancel();
            });
        }
        report(async move {
            let body = fetch_with_retry(&client, &url, POLICY, &cancel).await;
            body.map(|body| String::from_utf8_lossy(&body).into_owned())
        })
        .await;
    }
    Ok(())
}

/// Gives `replies` in turn, and the last one from then on.
async fn start_api(replies: &[Reply]) -> MockServer {
    let api = MockServer::start().await;
    let (replies, served, start) = (replies.to_vec(), AtomicUsize::new(0), Instant::now());
    let respond = move |_: &Request| {
        let turn = served.fetch_add(1, Ordering::Relaxed);
        let reply = replies[turn.min(replies.len() - 1)];
        note(start, format!("the API gets a request: {reply:?}"));
        match reply {
            Reply::Status(status) => ResponseTemplate::new(status).set_body_string("batch 41"),
            Reply::Silence => ResponseTemplate::new(200).set_delay(Duration::from_hours(1)),
        }
    };
    let mock = Mock::given(matchers::any()).respond_with(respond);
    mock.mount(&api).await;
    api
}

/// Runs `call` as a task, so that the playground outlives a `todo!()`.
async fn report(call: impl Future<Output: std::fmt::Debug + Send> + Send + 'static) {
    let start = Instant::now();
    let outcome = match timeout(PATIENCE, AbortOnDropHandle::new(tokio::spawn(call))).await {
        Ok(Ok(result)) => format!("returns {result:?}"),
        Ok(Err(_)) => "panics".to_owned(),
        Err(_) => "is still waiting".to_owned(),
    };
    note(start, outcome);
}

fn note(start: Instant, event: String) {
    println!("  {:>6} ms  {event}", start.elapsed().as_millis());
}
