//! Which scenes each check plays.

use std::time::Duration;

use harness::threads::BusyPool;
use harness::{Verdict, drop_at_every_await, ms, settle};

use crate::Answer;
use crate::scene::{LONG, Scene, Seen, Stop, When};

pub async fn measures_every_pair(answer: Answer) -> Verdict {
    each(answer, [2, 6].map(Scene::with_stops)).await
}

pub async fn copes_with_few_stops(answer: Answer) -> Verdict {
    each(answer, [3, 1, 0].map(Scene::with_stops)).await
}

pub async fn reports_a_panic(answer: Answer) -> Verdict {
    let panicking = |index| Scene {
        panics_at: Some(index),
        ..Scene::with_stops(3)
    };
    each(answer, [4, 0].map(panicking)).await?;
    Scene::staggered(None).check(answer).await
}

pub async fn stops_when_cancelled(answer: Answer) -> Verdict {
    each(answer, midway(Stop::Cancel, LONG)).await?;
    Scene::staggered(Some(Stop::Cancel)).check(answer).await?;
    each(answer, near_the_end()).await
}

pub async fn hears_a_cancellation_at_once(answer: Answer) -> Verdict {
    each(answer, midway(Stop::Cancel, Duration::ZERO)).await
}

pub async fn measures_nothing_when_cancelled(answer: Answer) -> Verdict {
    // Refusing every call is not enough.
    let already = Scene::stopped(Stop::Cancel, When::BeforeTheCall);
    each(answer, [Scene::with_stops(2), already]).await
}

pub async fn stops_when_dropped(answer: Answer) -> Verdict {
    each(answer, midway(Stop::Drop, LONG)).await?;
    each(answer, midway(Stop::Drop, Duration::ZERO)).await?;
    Scene::staggered(Some(Stop::Drop)).check(answer).await
}

pub async fn dropped_while_stopping(answer: Answer) -> Verdict {
    each(answer, midway(Stop::CancelThenDrop, LONG)).await
}

pub async fn stopped_in_the_queue(answer: Answer) -> Verdict {
    let queued = |stop| Scene::stopped(stop, When::Queued);
    each(
        answer,
        [
            Scene::with_stops(2),
            queued(Stop::Cancel),
            queued(Stop::Drop),
        ],
    )
    .await
}

/// Adds the moment that no gate can give: the thread has ended, and the future does not know.
pub async fn unloads_wherever_dropped(answer: Answer) -> Verdict {
    let scene = Scene::with_stops(2);
    scene.check(answer).await?;
    let begin = async || {
        let (seen, measuring) = scene.prepare(answer).await;
        let controls = seen.controls.clone();
        controls.unload_gate.open();
        // No work starts until the future waits, so that it has an await to be dropped at.
        let busy = BusyPool::begin().await;
        tokio::spawn(async move {
            settle().await;
            drop(busy);
            controls.distance_gate.open();
        });
        (seen, measuring)
    };
    let unloaded = async |mut seen: Seen| {
        seen.dropped = true;
        seen.run_out().await;
        seen.leaves_the_caller_alone()?;
        // Only the count: with the gates open, a race would show by luck alone.
        seen.unloads_once()
            .map_err(|failure| seen.after_a_busy_pool(failure))?;
        seen.tasks.ensure_none_leaked("the work was over").await
    };
    drop_at_every_await(ms(1000), begin, unloaded).await
}

/// Neighbouring distances, so that a check before every second one, or each row, misses one.
fn midway(stop: Stop, rest: Duration) -> [Scene; 3] {
    [2, 3, 0].map(|index| Scene::stopped(stop, When::During(index, rest)))
}

/// Where no later row is left to notice: the last but one of 6 distances, for an answer that skips
/// the way from a stop to itself, then the start of the last row and the last but one of all 9.
fn near_the_end() -> [Scene; 3] {
    [4, 6, 7].map(|index| Scene {
        stop: Some((Stop::Cancel, When::During(index, LONG))),
        ..Scene::with_stops(3)
    })
}

async fn each(answer: Answer, scenes: impl IntoIterator<Item = Scene>) -> Verdict {
    for scene in scenes {
        scene.check(answer).await?;
    }
    Ok(())
}
