use std::future::pending;

use tokio::time::sleep;

use super::*;
use crate::protocol::Finding;
use crate::{Failure, Timeline, as_a_check};

const LIMIT: Duration = ms(1000);

async fn step(name: &str, millis: u64) {
    let step = Step::begin(name);
    sleep(ms(millis)).await;
    step.end();
}

async fn booking() {
    step("the hold", 10).await;
    sleep(ms(5)).await;
    step("the commit", 20).await;
}

async fn spawned_booking() {
    tokio::spawn(booking()).await.unwrap();
}

/// The times at which a sweep drops `answer`, in milliseconds.
fn drop_times<Fut: Future + Send + 'static>(answer: fn() -> Fut) -> Vec<u128> {
    let mut times = Vec::new();
    let scene = async || (Clock::start(), answer());
    as_a_check(drop_at_every_await(LIMIT, scene, async |clock| {
        times.push(clock.now().as_millis());
        clock.play_until(LIMIT).await;
        Ok(())
    }))
    .unwrap();
    times
}

/// What a sweep says when the invariant fails only for a drop at `millis`.
fn finding_at<Fut: Future + Send + 'static>(millis: u64, answer: fn() -> Fut) -> Finding {
    let scene = async || (Clock::start(), answer());
    let verdict = as_a_check(drop_at_every_await(LIMIT, scene, async |clock| {
        let at = clock.now();
        clock.play_until(LIMIT).await;
        if at == ms(millis) {
            let seat = Timeline::new().row("seat", None, "held");
            return Err(Failure::unexplained("The seat stayed held.").with_timeline(seat));
        }
        Ok(())
    }));
    verdict.unwrap_err().into_finding()
}

fn rows(finding: &Finding) -> Vec<String> {
    let rows = finding.timeline.iter();
    rows.map(|row| format!("{} {:?} {:?} {}", row.label, row.from, row.to, row.note))
        .collect()
}

#[test]
fn drops_at_both_ends_of_every_await() {
    assert_eq!(drop_times(booking), [0, 10, 10, 15, 15, 35]);
}

#[test]
fn also_drops_in_the_middle_of_each_step_of_a_spawned_task() {
    assert_eq!(drop_times(spawned_booking), [5, 25, 0, 35]);
}

#[test]
fn a_future_that_never_waits_is_never_dropped() {
    assert_eq!(drop_times(|| async {}), []);
}

#[test]
fn a_future_that_hangs_is_swept_up_to_the_limit() {
    assert_eq!(drop_times(pending::<()>), [0]);
}

#[test]
fn a_future_that_polls_is_swept_only_so_far() {
    let polling = || async {
        loop {
            sleep(ms(2)).await;
        }
    };
    assert_eq!(drop_times(polling).len(), 2 * MOST_AWAITS);
}

#[test]
fn says_between_which_steps_the_drop_came() {
    let message = |millis| finding_at(millis, booking).message;
    let expected = |place| format!("Your future was dropped {place}. The seat stayed held.");
    assert_eq!(
        message(0),
        expected("during the hold and before the commit")
    );
    assert_eq!(
        message(15),
        expected("after the hold and before the commit")
    );
    assert_eq!(
        message(35),
        expected("after the hold and during the commit")
    );
}

#[test]
fn shows_the_step_that_was_cut_short_above_the_rows_of_the_invariant() {
    assert_eq!(
        rows(&finding_at(35, booking)),
        [
            "hold 0ns Some(10ms) done",
            "commit 15ms Some(35ms) cut short",
            "your future 0ns Some(35ms) dropped",
            "seat 0ns None held",
        ]
    );
}

#[test]
fn shows_what_went_on_after_the_drop() {
    assert_eq!(
        rows(&finding_at(5, spawned_booking)),
        [
            "hold 0ns Some(10ms) done",
            "your future 0ns Some(5ms) dropped",
            "commit 15ms Some(35ms) done",
            "seat 0ns None held",
        ]
    );
}

#[test]
fn a_step_left_over_from_an_earlier_scene_ends_no_step_of_this_one() {
    as_a_check(async {
        steps::forget();
        let earlier = Step::begin("the hold");
        steps::forget();
        let _current = Step::begin("the hold");
        earlier.end();
        assert_eq!(steps::so_far()[0].span(Clock::start()), None);
    });
}

#[test]
fn shows_a_step_that_failed() {
    let refused = || async {
        Step::begin("the hold").fail();
        sleep(ms(5)).await;
    };
    assert_eq!(rows(&finding_at(5, refused))[0], "hold 0ns Some(0ns) fails");
}
