//! Which scenes each check plays.

use std::time::Duration;

use harness::{Verdict, ms, take_panic};

use crate::Answer;
use crate::scene::{FOR_EVER, Scene, Seen};
use crate::store::Op;

const SALE: [Op; 2] = [Op::Charge, Op::Commit];

pub async fn books_a_seat(answer: Answer) -> Verdict {
    each(answer, [Scene::healthy(), Scene::healthy()]).await
}

pub async fn releases_after_a_failure(answer: Answer) -> Verdict {
    each(answer, Op::ALL.map(|op| Scene::healthy().failing(op))).await
}

pub async fn dropped_in_the_quote(answer: Answer) -> Verdict {
    dropped(answer, [Scene::healthy()], &[Op::Quote]).await
}

pub async fn dropped_in_the_reservation(answer: Answer) -> Verdict {
    dropped(answer, [Scene::healthy()], &[Op::Reserve]).await
}

pub async fn dropped_in_the_sale(answer: Answer) -> Verdict {
    dropped(answer, [Scene::healthy()], &SALE).await
}

pub async fn shutdown_before_the_sale(answer: Answer) -> Verdict {
    let early = [Op::Quote, Op::Reserve].map(|op| Scene::healthy().shutdown_during(op));
    let mut already = Scene::healthy();
    already.shutdown_at = Some(Duration::ZERO);
    // Refusing every booking is not enough.
    each(answer, [Scene::healthy()]).await?;
    each(answer, early).await?;
    // A `select!` may toss a coin between starting and stopping.
    each(answer, [already; 64]).await
}

pub async fn shutdown_in_the_sale(answer: Answer) -> Verdict {
    let scenes = SALE.map(|op| Scene::healthy().shutdown_during(op));
    dropped(answer, scenes, &SALE).await
}

pub async fn limits_the_sale(answer: Answer) -> Verdict {
    let scene = Scene::healthy();
    let both = scene.takes(Op::Charge) + scene.takes(Op::Commit);
    let limits = [both + ms(1), both - ms(1), ms(1)];
    each(answer, hanging()).await?;
    each(answer, limits.map(|limit| scene.limited_to(limit))).await?;
    without_a_limit(answer, scene).await?;
    // A limit of the answer's own, on any step, shows only if that step is very slow.
    harness::allow_real_time(Duration::from_secs(10));
    let slow = [Op::Reserve, Op::Quote, Op::Charge, Op::Commit]
        .map(|op| scene.taking(op, ms(61_000)).limited_to(ms(70_000)));
    each(answer, slow).await
}

pub async fn limits_an_orphaned_sale(answer: Answer) -> Verdict {
    dropped(answer, hanging(), &SALE).await
}

pub async fn releases_an_orphaned_sale(answer: Answer) -> Verdict {
    dropped(answer, failing(), &SALE).await
}

pub async fn logs_an_orphaned_failure(answer: Answer) -> Verdict {
    for scene in failing().into_iter().chain(hanging()) {
        (scene.check_drops(answer, &SALE, Seen::logs_the_failure)).await?;
    }
    Ok(())
}

async fn without_a_limit(answer: Answer, scene: Scene) -> Verdict {
    // The limit is not to blame for a panic in an earlier scene.
    take_panic().map_or(Ok(()), Err)?;
    let verdict = scene.limited_to(Duration::MAX).check(answer).await;
    take_panic().map_or(verdict, |panic| {
        Err(panic.when("`finish_limit` was `Duration::MAX`."))
    })
}

fn failing() -> [Scene; 2] {
    SALE.map(|op| Scene::healthy().failing(op))
}

fn hanging() -> [Scene; 2] {
    SALE.map(|op| Scene::healthy().taking(op, FOR_EVER))
}

async fn each(answer: Answer, scenes: impl IntoIterator<Item = Scene>) -> Verdict {
    for scene in scenes {
        scene.check(answer).await?;
    }
    Ok(())
}

async fn dropped(answer: Answer, scenes: impl IntoIterator<Item = Scene>, steps: &[Op]) -> Verdict {
    for scene in scenes {
        scene.check_drops(answer, steps, |_| Ok(())).await?;
    }
    Ok(())
}
