//! What the lesson and the checks take for granted about tokio and tokio-util.

use std::future::pending;
use std::time::Duration;

use futures::FutureExt;
use harness::ms;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[tokio::test(start_paused = true)]
async fn a_closed_tracker_still_spawns_and_waits_for_a_task_whose_handle_is_gone() {
    let (tracker, start) = (TaskTracker::new(), Instant::now());
    assert!(tracker.close());
    drop(tracker.spawn(sleep(ms(70))));
    tracker.wait().await;
    assert_eq!(start.elapsed(), ms(70));
    assert!(!tracker.close());
}

#[tokio::test(start_paused = true)]
async fn a_timeout_around_a_handle_does_not_limit_the_task() {
    let tracker = TaskTracker::new();
    let task = tracker.spawn(pending::<()>());
    assert!(timeout(ms(70), task).await.is_err());
    sleep(ms(1000)).await;
    assert_eq!(tracker.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_timeout_takes_any_duration() {
    assert!(timeout(Duration::MAX, sleep(ms(70))).await.is_ok());
}

#[tokio::test]
async fn a_future_that_is_never_polled_drops_what_it_took_and_runs_no_line() {
    let (taken, made_inside) = (CancellationToken::new(), CancellationToken::new());
    let (guard, token) = (taken.clone().drop_guard(), made_inside.clone());
    drop(async move {
        let _guards = (guard, token.drop_guard());
    });
    assert!(taken.is_cancelled() && !made_inside.is_cancelled());
}

#[test]
fn run_until_cancelled_does_not_start_work_under_a_cancelled_token() {
    let token = CancellationToken::new();
    token.cancel();
    let raced = token.run_until_cancelled(async { "started" });
    assert_eq!(raced.now_or_never(), Some(None));
}

/// The lesson's "What does this print?".
#[tokio::test]
#[expect(unused_assignments, reason = "the write goes to a copy")]
async fn a_block_that_names_only_a_copy_field_leaves_the_guard_outside() {
    struct Guard {
        armed: bool,
    }
    impl Drop for Guard {
        fn drop(&mut self) {}
    }
    let mut guard = Guard { armed: true };
    let disarm = async move { guard.armed = false };
    tokio::spawn(disarm).await.unwrap();
    assert!(guard.armed);
}
