//! Heartbeats keep their time, and hold nothing else up.

use harness::{Verdict, ms};
use support::HEARTBEAT_PERIOD;

use super::endings::stopped;
use super::{CUTS, after_a_beat, early, flood, later};
use crate::Answer;
use crate::mistakes::*;
use crate::script::{Event, Script};
use crate::socket::Flow;
use crate::stage::play;

/// Changes nothing, and makes a scene last for three heartbeats.
fn prolonged(script: Script) -> Script {
    script.at(2 * HEARTBEAT_PERIOD, Event::Outbound(Flow::Open))
}

pub async fn when_quiet(answer: Answer) -> Verdict {
    let script = prolonged(Script::new("The vehicle sent nothing."));
    play(answer, script).await?.ensure_beats(WRONG_HEARTBEAT)
}

pub async fn when_busy(answer: Answer) -> Verdict {
    let mut script = Script::new("A frame arrived every 400 ms.");
    // Odd, so that no frame arrives together with a heartbeat.
    let start = ms(early().as_millis() as u64 | 1);
    for count in 0..6 {
        script = script.frames(start + ms(400) * count, 1, FRAMES_MISREAD);
    }
    play(answer, script).await?.ensure_beats(TIMER_RESTARTED)?;
    flood::ensure_a_beat_gets_through(answer).await
}

pub async fn when_waiting(answer: Answer) -> Verdict {
    let full = (Script::new("The channel stayed full, with a frame waiting for room.").congested())
        .frames(early(), 1, FRAMES_MISREAD)
        .frames(later(), 1, SEND_NOT_CANCEL_SAFE);
    let halves = CUTS.map(|cut| {
        let story = format!("The vehicle fell silent after byte {cut} of a frame.");
        (
            Script::new(story).half_frame(early(), cut),
            READ_BLOCKS_LOOP,
        )
    });
    for (script, if_silent) in [(full, SEND_BLOCKS_LOOP)].into_iter().chain(halves) {
        let seen = play(answer, prolonged(script)).await?;
        // A heartbeat at the wrong time shows that the wait itself did not hold it up.
        let is_silent = seen.written.iter().all(|(at, _)| at.is_zero());
        seen.ensure_beats(if is_silent {
            if_silent
        } else {
            TIMER_RESTARTED
        })?;
    }
    Ok(())
}

pub async fn when_unheard(answer: Answer) -> Verdict {
    let just_after = HEARTBEAT_PERIOD + ms(1);
    let unheard = |story, flow| {
        let mut script = Script::new(story).at(early(), Event::Outbound(flow));
        script.if_late = WRITE_BLOCKS_LOOP;
        script
    };
    let blocked = "The vehicle stopped reading, so the write of a heartbeat had to wait.";
    let broken = "The write of a heartbeat failed, while frames could still be read.";
    for (story, flow) in [(blocked, Flow::Blocked), (broken, Flow::Broken)] {
        let script = unheard(story, flow)
            .frames(just_after, 1, FRAMES_MISREAD)
            .frames(after_a_beat() + HEARTBEAT_PERIOD, 1, FRAMES_MISREAD);
        let seen = play(answer, script).await?;
        seen.ensure_still_running()?;
        seen.ensure_forwarded()?;
    }

    let script = unheard(blocked, Flow::Blocked);
    stopped(answer, script, just_after, WRITE_BLOCKS_LOOP).await?;

    let reads_again = after_a_beat();
    let script = unheard(blocked, Flow::Blocked).at(reads_again, Event::Outbound(Flow::Open));
    let seen = play(answer, script).await?;
    if seen.written.iter().all(|(at, _)| *at <= reads_again) {
        let message = "Once it read again, the heartbeats did not go on.";
        return Err(seen.failure(WRONG_HEARTBEAT, message));
    }
    Ok(())
}
