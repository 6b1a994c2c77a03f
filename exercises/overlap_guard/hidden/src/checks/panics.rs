//! A run that panics has ended, like any other.

use harness::{Verdict, logs};
use tracing::Level;

use crate::Answer;
use crate::job::Payload;
use crate::job::Work::{PanicsAfter, PanicsInCall, PanicsWith};
use crate::mistakes::PANIC_NOT_LOGGED;
use crate::scene::{Period, Scene};

pub async fn goes_on(answer: Answer) -> Verdict {
    let period = Period::random();
    let (fine, panics) = (period.takes(20), PanicsAfter(period.percent(30)));
    let slowly = PanicsAfter(period.percent(230));
    for (story, works) in [
        ("Run 2 panicked.", [fine, panics, fine, fine]),
        (
            "The first three runs panicked.",
            [panics, panics, panics, fine],
        ),
        (
            "The second call of `job` panicked before it made a future.",
            [fine, PanicsInCall, fine, fine],
        ),
        (
            "Run 2 lasted over two ticks, and then panicked.",
            [fine, slowly, fine, fine],
        ),
    ] {
        let scene = Scene::new(story, period.0, &works, period.percent(650));
        scene.play(answer).await?.ensure_on_schedule()?;
    }
    Ok(())
}

pub async fn logs_them(answer: Answer) -> Verdict {
    let period = Period::random();
    let (fine, panics) = (period.takes(20), PanicsAfter(period.percent(60)));
    // Each stop comes in the third period, so that an answer may log as late as it returns.
    for (story, works, stop_at) in [
        ("Runs 1 and 2 panicked.", [panics, panics, fine], 280),
        (
            "The second call of `job` panicked before it made a future.",
            [fine, PanicsInCall, fine],
            280,
        ),
        (
            "Run 2 panicked with a formatted message, which is a `String`.",
            [fine, PanicsWith(Payload::String), fine],
            280,
        ),
        (
            "Run 2 panicked with a number, through `panic_any`.",
            [fine, PanicsWith(Payload::Number), fine],
            280,
        ),
        (
            "The last run panicked before the stop.",
            [fine, fine, panics],
            280,
        ),
        (
            "The last run panicked after the stop.",
            [fine, fine, panics],
            230,
        ),
        (
            "No run panicked, and one was slow.",
            [period.takes(130), fine, fine],
            280,
        ),
    ] {
        logs::take();
        let scene = Scene::new(story, period.0, &works, period.percent(550));
        let seen = scene
            .stopped_at(period.percent(stop_at))
            .play(answer)
            .await?;
        seen.ensure_stops()?;
        let panics = seen.runs.iter().filter(|run| run.has_panicked()).count();
        let entries = logs::take();
        let (errors, others): (Vec<_>, Vec<_>) =
            (entries.iter()).partition(|entry| entry.level == Level::ERROR);
        if errors.len() < panics || (panics == 0 && !errors.is_empty()) {
            let message = format!("Panics: {panics}. Entries at ERROR: {}.", errors.len());
            let failure = seen.failure(PANIC_NOT_LOGGED, message);
            let suspect = match panics {
                0 => errors.first(),
                _ => others.iter().find(|entry| entry.text.contains("panic")),
            };
            return Err(match suspect {
                Some(entry) => entry.blame(failure),
                None => failure,
            });
        }
    }
    Ok(())
}
