//! Which scenes each check plays, and by which rules.

use std::time::Duration;

use harness::{Timeline, Verdict, drop_at_every_await};

use crate::Answer;
use crate::geo::End;
use crate::mistakes::OUTLIVES_DROP;
use crate::scene::{Scene, Seen};

pub async fn returns_the_places(answer: Answer) -> Verdict {
    each(answer, [uneven(), roomy()], |_| Ok(())).await
}

pub async fn copes_with_odd_lists(answer: Answer) -> Verdict {
    let mut twice = Scene::new(2, &[5, 2, 4, 3]);
    twice.ids[2] = twice.ids[0].clone();
    let scenes = [Scene::new(3, &[2]), Scene::new(3, &[]), twice];
    each(answer, scenes, |_| Ok(())).await
}

pub async fn keeps_to_the_limit(answer: Answer) -> Verdict {
    let in_step = Scene::new(4, &[2; 13]);
    let scenes = [uneven(), Scene::new(1, &[3, 1, 2]), in_step];
    each(answer, scenes, Seen::keeps_to_the_limit).await
}

pub async fn fills_free_slots(answer: Answer) -> Verdict {
    let wide = Scene::new(20, &[2; 25]);
    // The highest limit of the contract, which shows a cap of the answer's own.
    let widest = Scene::new(1000, &[2; 101]);
    let scenes = [uneven(), roomy(), wide, widest];
    each(answer, scenes, Seen::fills_free_slots).await
}

pub async fn returns_the_first_failure(answer: Answer) -> Verdict {
    let two_failures = behind_a_slow_one(End::Failed).with(0, End::Failed);
    let scenes = ending_in(End::Failed).into_iter().chain([two_failures]);
    each(answer, scenes, |_| Ok(())).await
}

pub async fn stops_after_a_failure(answer: Answer) -> Verdict {
    each(answer, ending_in(End::Failed), ends_them_all).await
}

pub async fn reports_a_panic(answer: Answer) -> Verdict {
    each(answer, ending_in(End::Panicked), ends_them_all).await
}

pub async fn stops_when_cancelled(answer: Answer) -> Verdict {
    each(answer, cancelled(), ends_them_all).await
}

pub async fn starts_nothing_when_cancelled(answer: Answer) -> Verdict {
    let mut already = uneven();
    already.cancel_at = Some(Duration::ZERO);
    // Refusing every call is not enough.
    each(answer, [roomy()], |_| Ok(())).await?;
    // A `select!` may toss a coin between starting and stopping.
    each(answer, vec![already; 100], Seen::starts_nothing).await
}

pub async fn tells_the_lookups(answer: Answer) -> Verdict {
    let scenes = [End::Failed, End::Panicked].into_iter().flat_map(ending_in);
    // A call that hangs has not come to its guards yet.
    let rule = |seen: &Seen| match seen.returned {
        Some(_) => seen.tells_the_lookups(),
        None => Ok(()),
    };
    each(answer, scenes.chain(cancelled()), rule).await
}

pub async fn spares_the_callers_token(answer: Answer) -> Verdict {
    let scenes = [End::Failed, End::Panicked, End::Found].map(behind_a_slow_one);
    each(answer, scenes, Seen::spares_the_callers_token).await
}

pub async fn stops_when_dropped(answer: Answer) -> Verdict {
    let scene = Scene::new(2, &[5, 2, 4, 3]);
    each(answer, [scene.clone()], |_| Ok(())).await?;
    let all_stopped = async |seen: Seen| {
        let dropped = seen.geo.clock.now();
        let tasks = seen.tasks.ensure_none_leaked("the drop").await;
        seen.geo.clock.play_until(scene.patience()).await;
        (seen.spares_the_callers_token())
            .and(seen.nothing_runs_past(dropped, OUTLIVES_DROP))
            .and(seen.tells_the_lookups())
            .and(tasks)
            // The sweep draws the lookups itself.
            .map_err(|failure| failure.with_timeline(Timeline::new()))
    };
    let begin = async || scene.prepare(answer).await;
    drop_at_every_await(scene.patience(), begin, all_stopped).await
}

/// Holds each scene to `rule`, and to what every scene needs: the right result and no task left.
async fn each(
    answer: Answer,
    scenes: impl IntoIterator<Item = Scene>,
    rule: fn(&Seen) -> Verdict,
) -> Verdict {
    for scene in scenes {
        let seen = scene.play(answer).await?;
        seen.stops_nothing_early()?;
        rule(&seen).map_err(|failure| match seen.stop() {
            Some(stop) => failure.when(stop.story),
            None => failure,
        })?;
        seen.returns_the_right_thing()?;
        seen.tasks.ensure_none_leaked("the call returned").await?;
    }
    Ok(())
}

fn ends_them_all(seen: &Seen) -> Verdict {
    seen.ends_every_lookup()?;
    // With one lookup at a time, there is nothing to end.
    if seen.geo.lookups().iter().all(|lookup| lookup.at_once == 1) {
        seen.fills_free_slots()?;
    }
    Ok(())
}

/// More ids than slots, and the first lookup outlasts several later ones.
fn uneven() -> Scene {
    Scene::new(3, &[9, 2, 5, 4, 7, 1, 3])
}

/// More slots than ids.
fn roomy() -> Scene {
    Scene::new(8, &[4, 1, 3, 2])
}

fn behind_a_slow_one(end: End) -> Scene {
    Scene::new(3, &[6, 2, 9, 5, 8]).with(1, end)
}

/// A lookup ends that way at each place in the queue: with ids waiting, with none, and as the last.
fn ending_in(end: End) -> [Scene; 5] {
    [
        Scene::new(3, &[2, 6, 9, 5, 8]).with(0, end),
        behind_a_slow_one(end),
        Scene::new(3, &[2, 9, 7, 1, 5, 4]).with(3, end),
        Scene::new(4, &[7, 5, 2]).with(2, end),
        Scene::new(2, &[1, 2, 4]).with(2, end),
    ]
}

/// With ids waiting, with none, and with one lookup left.
fn cancelled() -> [Scene; 3] {
    [
        uneven().cancelled_after(1),
        roomy().cancelled_after(1),
        roomy().cancelled_after(2),
    ]
}
