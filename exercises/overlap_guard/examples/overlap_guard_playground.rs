//! A traffic refresh every 10 s, on a bad day: one run is slow, one panics, and then a deploy comes.
//!
//!     cargo run -p overlap_guard --example overlap_guard_playground
//!
//! A bare `Interval` goes first, for comparison. The clock is paused, so it takes no time.

use std::panic;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::time::{Instant, interval, sleep, timeout};
use tokio_util::sync::CancellationToken;

const PERIOD: Duration = Duration::from_secs(10);
const DEPLOY_AFTER: Duration = Duration::from_secs(81);
const GRACE: Duration = Duration::from_secs(20);

type Job = Box<dyn FnMut() -> BoxFuture<'static, ()> + Send>;

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn main() {
    panic::set_hook(Box::new(|info| {
        println!("{:7}panic: {}", "", info.payload_as_str().unwrap_or("?"));
    }));
    println!("A bare Interval:");
    play(|stop, mut job| async move {
        let mut ticks = interval(PERIOD);
        while stop.run_until_cancelled(ticks.tick()).await.is_some() {
            job().await;
        }
    })
    .await;
    println!("\nYour run_every:");
    play(|stop, job| overlap_guard::run_every(PERIOD, stop, job)).await;
}

async fn play<Runner>(runner: impl FnOnce(CancellationToken, Job) -> Runner)
where
    Runner: Future<Output = ()> + Send + 'static,
{
    let start = Instant::now();
    let say = move |text: &str| println!("{:>3} s  {text}", start.elapsed().as_secs());
    let mut runs = 0;
    let refresh = move || {
        runs += 1;
        let run = async move {
            let began = start.elapsed().as_secs();
            say(&format!("run {runs} starts"));
            sleep(Duration::from_secs(if runs == 2 { 34 } else { 2 })).await;
            assert!(began != 60, "the feed sent a road with no ends");
            say(&format!("run {runs} ends"));
        };
        run.boxed()
    };

    let stop = CancellationToken::new();
    let mut runner = tokio::spawn(runner(stop.clone(), Box::new(refresh)));
    let mut ended = timeout(DEPLOY_AFTER, &mut runner).await;
    if ended.is_err() {
        say("stop is cancelled");
        stop.cancel();
        ended = timeout(GRACE, &mut runner).await;
    }
    runner.abort();
    say(match ended {
        Ok(Ok(())) => "the runner returns",
        Ok(Err(_)) => "the runner is dead",
        Err(_) => "the runner has still not returned",
    });
}
