//! Everything at once, and the pump's own end at any await.

use std::time::Duration;

use harness::{Step, TaskCount, Verdict, drop_at_every_await, ms, random};
use support::{HEARTBEAT_PERIOD, PumpEnd};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{endings, forwarding, heartbeats, later};
use crate::Answer;
use crate::mistakes::*;
use crate::script::{Event, Script, with_length};
use crate::socket::{Flow, Socket};
use crate::stage::play;

/// Frames in pieces, a slow receiver, and events that coincide with each other and with heartbeats.
fn rush_hour() -> (Script, Duration) {
    let beat = HEARTBEAT_PERIOD / 4;
    let story = "Frames came in pieces to a slow receiver, until `stop` was cancelled.";
    let mut script = Script::new(story).congested();
    let mut now = beat;
    for _ in 0..6 {
        let arrives = now + beat * random::number(0..3) as u32;
        script = script.split_frame(now, random::number(1..20) as usize, arrives);
        script = script.frames(arrives, random::number(0..3) as usize, SEND_NOT_CANCEL_SAFE);
        for _ in 0..random::number(0..4) {
            script = script.at(arrives, Event::TakeOne);
        }
        now = arrives + beat;
    }
    (script.at(now, Event::Stop), now)
}

pub async fn everything(answer: Answer) -> Verdict {
    for _ in 0..4 {
        let (script, stop_at) = rush_hour();
        let seen = play(answer, script).await?;
        let verdict = (seen.ensure_ends(PumpEnd::Stopped, stop_at, SEND_BLOCKS_LOOP))
            .and_then(|()| seen.ensure_accounted());
        if verdict.is_err() || seen.sent.is_empty() {
            // Here a loss has many possible causes. A simpler scene that fails has only one.
            simpler_scenes(answer).await?;
            return verdict;
        }
    }
    Ok(())
}

async fn simpler_scenes(answer: Answer) -> Verdict {
    forwarding::whole_frames(answer).await?;
    forwarding::any_cut(answer).await?;
    forwarding::full_channel(answer).await?;
    forwarding::half_frames(answer).await?;
    endings::stops(answer).await?;
    endings::hands_back(answer).await?;
    heartbeats::when_waiting(answer).await
}

pub async fn leaves_no_task(answer: Answer) -> Verdict {
    for (event, end, if_late) in [
        (Event::Stop, PumpEnd::Stopped, STOP_IGNORED),
        (
            Event::Inbound(Flow::Closed),
            PumpEnd::Disconnected,
            DISCONNECT_IGNORED,
        ),
        (
            Event::CloseReceiver,
            PumpEnd::ReceiverGone,
            RECEIVER_IGNORED,
        ),
    ] {
        let (tasks, at) = (TaskCount::now().await, later());
        let script = Script::new("The vehicle sent nothing.").at(at, event);
        let seen = play(answer, script).await?;
        seen.ensure_ends(end, at, if_late)?;
        tasks.ensure_none_leaked("your pump had returned").await?;
    }

    // With nothing to send, and with more than the channel takes.
    for frames in [0, 3] {
        let scene = async || {
            let tasks = TaskCount::now().await;
            let socket = Socket::default();
            socket.change(|wire| wire.arrived = with_length(b"55.75,37.62").repeat(frames));
            let (reader, writer) = socket.halves();
            let (sender, receiver) = mpsc::channel(1);
            let pump = (answer.pump)(reader, writer, sender, CancellationToken::new());
            let watched = async move {
                let _waiting = Step::begin(match frames {
                    0 => "the wait for bytes",
                    _ => "the wait for room",
                });
                pump.await
            };
            ((tasks, receiver), watched)
        };
        let nothing_runs =
            async |(tasks, _receiver): (TaskCount, _)| tasks.ensure_none_leaked("the drop").await;
        drop_at_every_await(HEARTBEAT_PERIOD + ms(100), scene, nothing_runs).await?;
    }
    Ok(())
}
