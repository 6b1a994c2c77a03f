//! Runs your `run` on parts that say what happens to them. Change the constants and run it again.

use std::sync::Arc;
use std::time::Duration;

use route_planner::{Planner, run};
use support::{Context, Drain, Jobs, Server, async_trait};
use tokio::time::{Instant, sleep};

const STOP_AT: Duration = Duration::from_millis(500);
const REQUEST_GRACE: Duration = Duration::from_secs(2);
const TOTAL_GRACE: Duration = Duration::from_secs(5);
/// How long each request would take, left alone.
const REQUESTS: [(&str, Duration); 2] = [
    ("the lookup", Duration::from_secs(1)),
    ("the stream", Duration::MAX),
];
const ROLLBACK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Narrator(Instant);

impl Narrator {
    fn say(self, what: &str) {
        println!("{:>6} ms  {what}", self.0.elapsed().as_millis());
    }

    async fn request(self, ctx: Context, name: &str, takes: Duration) {
        tokio::select! {
            () = sleep(takes) => self.say(&format!("{name} is answered")),
            _ = ctx.done() => {
                self.say(&format!("{name} is cancelled"));
                sleep(ROLLBACK).await;
                self.say(&format!("{name} has let go of the store"));
            }
        }
    }
}

#[async_trait]
impl Server for Narrator {
    async fn serve(&self, accepting: Context, requests: Context) -> anyhow::Result<()> {
        self.say("the server accepts two requests");
        let spawn = |(name, takes)| tokio::spawn(self.request(requests.clone(), name, takes));
        let in_flight = REQUESTS.map(spawn);
        accepting.done().await;
        self.say("the server stops accepting");
        futures::future::try_join_all(in_flight).await?;
        self.say("the server returns");
        Ok(())
    }
}

#[async_trait]
impl Jobs for Narrator {
    fn start(&self, ctx: Context) {
        self.say("the jobs start");
        let narrator = *self;
        tokio::spawn(async move {
            ctx.done().await;
            narrator.say("the jobs are told to stop");
        });
    }

    async fn shut_down(&self, grace: Duration) -> anyhow::Result<Drain> {
        self.say(&format!("the jobs get {grace:?}, and the store is closed"));
        Ok(Drain::Clean)
    }
}

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    let narrator = Narrator(Instant::now());
    let (root, _guard) = Context::background().with_timeout(STOP_AT);
    let result = run(Planner {
        root,
        server: Arc::new(narrator),
        jobs: Arc::new(narrator),
        request_grace: REQUEST_GRACE,
        total_grace: TOTAL_GRACE,
    })
    .await;
    narrator.say(&format!("`run` returns {result:?}"));
}
