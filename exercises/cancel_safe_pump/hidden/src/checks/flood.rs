//! A vehicle that never pauses, so that the clock has to move while the pump is still busy.
//!
//! Tokio gives a task a budget of 128 operations for each turn. Forwarding that is always polled
//! first spends all of it, and a timer that is polled after that never reports its tick.

use std::time::Duration;

use harness::{Call, Clock, Failure, Timeline, Verdict, ms, random, show};
use support::HEARTBEAT_PERIOD;
use tokio::sync::mpsc;
use tokio::time::advance;
use tokio_util::sync::CancellationToken;

use crate::Answer;
use crate::mistakes::WRONG_HEARTBEAT;
use crate::script::with_length;
use crate::socket::Socket;
use crate::stage::ROOMY;

/// Odds of one in ten for each turn lose this many in a row less than once in 10^12 times.
const TURNS: usize = 270;
const TURN_TAKES: Duration = ms(3);

/// The heartbeat may be some turns late here, since a fair `select!` leaves its turn to chance.
pub async fn ensure_a_beat_gets_through(answer: Answer) -> Verdict {
    let (clock, socket) = (Clock::start(), Socket::default());
    let (reader, writer) = socket.halves();
    let (sender, mut receiver) = mpsc::channel(ROOMY);
    let pump = (answer.pump)(reader, writer, sender, CancellationToken::new());
    let _call = Call::start(clock, pump).await;
    clock.play_until(HEARTBEAT_PERIOD - TURN_TAKES * 2).await;

    // At a byte for each read, this is more than a turn can read and less than the channel holds.
    let frames = with_length(&random::bytes(30)).repeat(8);
    socket.change(|wire| (wire.most_per_read, wire.spends_budget) = (Some(1), true));
    let (due, mut is_reading) = (clock.instant(HEARTBEAT_PERIOD), false);
    for _ in 0..TURNS {
        let taken = socket.wire().taken;
        socket.change(|wire| wire.arrived.extend_from_slice(&frames));
        advance(TURN_TAKES).await;
        while receiver.try_recv().is_ok() {}
        let wire = socket.wire();
        if wire.written.iter().any(|(at, _)| *at >= due) {
            return Ok(());
        }
        is_reading = wire.taken > taken;
    }
    // A pump that has given up on these frames has a mistake that other scenes name.
    if !is_reading {
        return Ok(());
    }
    let message = format!(
        "Frames arrived without a pause, and the channel always had room. A heartbeat was due at \
         {}, and none had come by {}: forwarding took every turn of your task. Is it always \
         polled before the heartbeat, as in a `biased` select?",
        show(HEARTBEAT_PERIOD),
        show(clock.now())
    );
    let timeline = Timeline::new()
        .row("expected", HEARTBEAT_PERIOD, "writes a heartbeat")
        .row("your pump", None, "only forwards");
    Err(Failure::new(WRONG_HEARTBEAT, message).with_timeline(timeline))
}
