//! `Context::done`: when it wakes, that it is cancel safe, and durations at the extremes.

use std::pin::pin;
use std::time::Duration;

use futures::poll;
use support::ContextError::{Cancelled, DeadlineExceeded};
use support::{Context, MAX_GRPC_TIMEOUT};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep, timeout};

const MS: Duration = Duration::from_millis(1);

#[tokio::test(start_paused = true)]
async fn a_waiter_wakes_at_the_deadline_of_an_ancestor() {
    let start = Instant::now();
    let (parent, _parent_guard) = Context::background().with_timeout(40 * MS);
    let (child, _child_guard) = parent.with_value(7).with_timeout(200 * MS);

    assert_eq!(child.done().await, DeadlineExceeded);
    assert_eq!(start.elapsed(), 40 * MS);
}

#[tokio::test(start_paused = true)]
async fn every_waiter_wakes_as_an_ancestor_is_cancelled() {
    let start = Instant::now();
    let (parent, guard) = Context::background().with_cancel();
    let waiters = [1, 2, 3].map(|seconds| {
        let (child, guard) = parent.with_timeout(Duration::from_secs(seconds));
        tokio::spawn(async move { (child.done().await, start.elapsed(), guard) })
    });
    sleep(25 * MS).await;
    drop(guard);

    for waiter in waiters {
        let (reason, at, _guard) = waiter.await.unwrap();
        assert_eq!((reason, at), (Cancelled, 25 * MS));
    }
}

#[tokio::test(start_paused = true)]
async fn dropping_a_wait_loses_neither_time_nor_the_ending() {
    let start = Instant::now();
    let (ctx, _guard) = Context::background().with_timeout(100 * MS);
    while timeout(7 * MS, ctx.done()).await.is_err() {}
    assert_eq!(start.elapsed(), 100 * MS);

    let (ctx, guard) = Context::background().with_cancel();
    {
        let mut woken_and_dropped = pin!(ctx.done());
        assert!(poll!(&mut woken_and_dropped).is_pending());
        guard.cancel();
    }
    assert_eq!((ctx.done().await, ctx.done().await), (Cancelled, Cancelled));
}

#[tokio::test(start_paused = true)]
async fn a_late_waiter_hears_of_the_first_ending() {
    let (cancelled_first, first_guard) = Context::background().with_timeout(20 * MS);
    let (expired_first, second_guard) = Context::background().with_timeout(20 * MS);
    let children = [&cancelled_first, &expired_first].map(|parent| parent.with_value(7));
    first_guard.cancel();
    sleep(30 * MS).await;
    second_guard.cancel();

    assert_eq!(children[0].done().await, Cancelled);
    assert_eq!(children[1].done().await, DeadlineExceeded);
}

#[tokio::test(start_paused = true)]
async fn no_task_runs_on_behalf_of_a_context() {
    let (ctx, _guard) = Context::background().with_timeout(MS);
    let mut done = pin!(ctx.done());

    assert!(poll!(&mut done).is_pending());
    assert_eq!(Handle::current().metrics().num_alive_tasks(), 0);
}

#[test]
fn a_context_needs_no_runtime_until_it_is_awaited() {
    let (ctx, guard) = Context::background().with_timeout(Duration::from_hours(1));
    assert_eq!(ctx.err(), None);
    drop(guard);
    assert_eq!(ctx.err(), Some(Cancelled));
}

#[tokio::test(start_paused = true)]
async fn a_deadline_between_two_ticks_is_never_reported_early() {
    for nanos in [1, 999_999, 1_000_001] {
        let (ctx, _guard) = Context::background().with_timeout(Duration::from_nanos(nanos));
        assert_eq!(ctx.err(), None);
        assert_eq!(ctx.done().await, DeadlineExceeded);
        assert!(Instant::now() - ctx.deadline().unwrap() < MS);
        assert_eq!(ctx.remaining(), Some(Duration::ZERO));
    }
}

#[tokio::test(start_paused = true)]
async fn a_deadline_years_away_is_kept_exactly() {
    let (start, years) = (Instant::now(), Duration::from_hours(40 * 365 * 24));
    let (ctx, _guard) = Context::background().with_timeout(years);

    assert_eq!(ctx.done().await, DeadlineExceeded);
    assert_eq!(start.elapsed(), years);
}

#[tokio::test(start_paused = true)]
async fn the_longest_timeouts_can_be_awaited_and_cancelled() {
    for limit in [MAX_GRPC_TIMEOUT, time_to_last_instant(), Duration::MAX] {
        let (ctx, guard) = Context::background().with_timeout(limit);
        let mut done = pin!(ctx.done());
        assert_eq!(ctx.deadline(), Instant::now().checked_add(limit));
        assert!(poll!(&mut done).is_pending());
        guard.cancel();
        assert_eq!(done.await, Cancelled);
    }
}

fn time_to_last_instant() -> Duration {
    let (mut found, mut step) = (Duration::ZERO, Duration::from_secs(1 << 63));
    while !step.is_zero() {
        match found.checked_add(step) {
            Some(longer) if Instant::now().checked_add(longer).is_some() => found = longer,
            _ => step /= 2,
        }
    }
    found
}
