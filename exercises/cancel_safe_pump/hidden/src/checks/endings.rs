//! The three ways in which a pump ends, and what it hands back.

use std::iter;
use std::time::Duration;

use harness::{Mistake, Verdict, ms};
use support::PumpEnd::{Disconnected, ReceiverGone, Stopped};

use super::{CUTS, after_a_beat, early, later, one_frame};
use crate::Answer;
use crate::mistakes::*;
use crate::script::{Event, Script};
use crate::socket::Flow;
use crate::stage::{Seen, play};

/// Enough to take both paths of a fair `select!`, even if one of them has a chance of one in four.
const ROUNDS: usize = 64;

/// A channel that frame 1 has filled, and `waiting` more frames that arrive together.
fn backlog(story: impl Into<String>, waiting: usize) -> Script {
    let start = early();
    (Script::new(story).congested())
        .frames(start, 1, FRAMES_MISREAD)
        .frames(start + ms(30), waiting, SEND_NOT_CANCEL_SAFE)
}

/// Plays `script`, cancels `stop` at `at`, and expects the pump to return at that instant.
pub async fn stopped(
    answer: Answer,
    script: Script,
    at: Duration,
    if_late: Mistake,
) -> Verdict<Seen> {
    let seen = play(answer, script.at(at, Event::Stop)).await?;
    if let Err(failure) = seen.ensure_ends(Stopped, at, if_late) {
        // The scene is to blame only if the pump can stop at all.
        stops_when_idle(answer).await?;
        return Err(failure);
    }
    Ok(seen)
}

async fn stops_when_idle(answer: Answer) -> Verdict {
    let (at, story) = (
        later(),
        "`stop` was cancelled while the vehicle was silent.",
    );
    let seen = play(answer, Script::new(story).at(at, Event::Stop)).await?;
    seen.ensure_ends(Stopped, at, STOP_IGNORED)
}

pub async fn stops(answer: Answer) -> Verdict {
    stops_when_idle(answer).await?;

    let script = backlog("`stop` was cancelled while a frame waited for room.", 1);
    stopped(answer, script, later(), SEND_BLOCKS_LOOP).await?;

    for cut in CUTS {
        let story = format!("`stop` was cancelled after byte {cut} of a frame.");
        let script = Script::new(story).half_frame(early(), cut);
        stopped(answer, script, later(), READ_BLOCKS_LOOP).await?;
    }

    let script = Script::new("`stop` was cancelled before the call.");
    let seen = play(answer, script.at(Duration::ZERO, Event::Stop)).await?;
    seen.ensure_ends(Stopped, Duration::ZERO, STOP_IGNORED)
}

pub async fn hands_back(answer: Answer) -> Verdict {
    let story = "`stop` was cancelled while the channel was full.";
    for script in [
        backlog(story, 1),
        backlog(story, 4),
        backlog(story, 3).half_frame(ms(400), 9),
    ] {
        let seen = stopped(answer, script, later(), SEND_BLOCKS_LOOP).await?;
        seen.ensure_accounted()?;
    }
    for cut in CUTS {
        let script = one_frame("`stop` was cancelled in the middle of frame 2.");
        let script = script.half_frame(ms(400), cut);
        let seen = stopped(answer, script, later(), READ_BLOCKS_LOOP).await?;
        seen.ensure_forwarded()?;
        seen.ensure_accounted()?;
    }
    Ok(())
}

pub async fn disconnects(answer: Answer) -> Verdict {
    for (flow, story) in [
        (Flow::Closed, "The vehicle closed the connection"),
        (Flow::Broken, "The connection was reset"),
    ] {
        let at = later();
        let cut_short = CUTS.map(|cut| {
            one_frame(format!("{story} after byte {cut} of frame 2.")).half_frame(ms(400), cut)
        });
        let clean = one_frame(format!("{story} after a whole frame."));
        for script in [clean].into_iter().chain(cut_short) {
            let seen = play(answer, script.at(at, Event::Inbound(flow))).await?;
            seen.ensure_ends(Disconnected, at, DISCONNECT_IGNORED)?;
            seen.ensure_forwarded()?;
            seen.ensure_accounted()?;
        }

        let waiting = |then| {
            let story = format!("{story} while frames waited for room. Later {then}.");
            backlog(story, 3).at(ms(400), Event::Inbound(flow))
        };
        let room = after_a_beat();
        let seen = play(answer, waiting("there was room").at(room, Event::Resume)).await?;
        seen.ensure_ends(Disconnected, room, DISCONNECT_IGNORED)?;
        seen.ensure_forwarded()?;
        seen.ensure_accounted()?;

        let script = waiting("`stop` was cancelled");
        let seen = stopped(answer, script, later(), SEND_BLOCKS_LOOP).await?;
        seen.ensure_accounted()?;
    }

    // The end of the socket races the frames before it, wherever they are queued.
    for _ in 0..ROUNDS {
        let script = Script::new("The vehicle had sent three frames and hung up before the call.")
            .frames(Duration::ZERO, 3, READ_TAKEN_FOR_FRAME)
            .at(Duration::ZERO, Event::Inbound(Flow::Closed));
        let seen = play(answer, script).await?;
        seen.ensure_ends(Disconnected, Duration::ZERO, DISCONNECT_IGNORED)?;
        seen.ensure_forwarded()?;
    }
    Ok(())
}

pub async fn loses_receiver(answer: Answer) -> Verdict {
    let silent = one_frame("The receiver went while the vehicle was silent.");
    let halfway = one_frame("The receiver went in the middle of frame 2.").half_frame(ms(400), 9);
    let full = (Script::new("The receiver went while the channel was full.").congested()).frames(
        Duration::ZERO,
        4,
        SEND_NOT_CANCEL_SAFE,
    );
    // Both `closed` and a waiting send learn of it, and a fair `select!` takes either path.
    let races = iter::repeat_n((full, RECEIVER_IGNORED), ROUNDS);
    let calm = [(silent, RECEIVER_IGNORED), (halfway, READ_BLOCKS_LOOP)];
    for (script, if_late) in calm.into_iter().chain(races) {
        let at = later();
        let seen = play(answer, script.at(at, Event::CloseReceiver)).await?;
        seen.ensure_ends(ReceiverGone, at, if_late)?;
        seen.ensure_accounted()?;
    }

    // Even an answer that asks `closed` first now learns of it from the send.
    let at = later();
    let script = one_frame("The receiver went while frame 2 was being read.")
        .at(at, Event::CloseReceiverInRead)
        .frames(at, 1, UNSENT_FRAME_LOST);
    let seen = play(answer, script).await?;
    seen.ensure_ends(ReceiverGone, at, RECEIVER_IGNORED)?;
    seen.ensure_accounted()
}
