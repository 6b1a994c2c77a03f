//! The graded checks of `cancel_safe_pump`.
//!
//! A [`script`] says what the vehicle, the receiver and the token do, and when. The [`stage`] plays
//! it against the answer, and the [`rules`] judge what was seen. Most scripts put one thing at
//! risk, so that a loss has one possible cause.

mod checks;
#[cfg(test)]
mod facts;
mod mistakes;
mod rules;
mod script;
mod socket;
mod stage;

use harness::{BoxFuture, Check, checks};
use support::PumpReport;
use tokio::sync::mpsc::Sender;
use tokio_util::sync::CancellationToken;

use checks::{endings, forwarding, handing_back, heartbeats, together};
pub use socket::{Reader, Writer};

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Lesson;

type Payload = Vec<u8>;

#[derive(Clone, Copy)]
pub struct Answer {
    pub pump:
        fn(Reader, Writer, Sender<Payload>, CancellationToken) -> BoxFuture<'static, PumpReport>,
}

const CHECKS: &[Check<Answer>] = checks![
    6 "forwards frames of every length, in order and at once" => forwarding::whole_frames,
    6 "finds the frames however the reads cut them" => forwarding::any_cut,
    13 "keeps a frame that waits for room in the channel" => forwarding::full_channel,
    13 "keeps half a frame while something else happens" => forwarding::half_frames,
    3 "stops reading while the channel is full" => forwarding::pushes_back,
    3 "holds no slot of the channel without a frame for it" => forwarding::holds_no_slot,
    4 "writes a heartbeat every second" => heartbeats::when_quiet,
    7 "keeps the beat while frames arrive" => heartbeats::when_busy,
    6 "keeps the beat while it waits for bytes or for room" => heartbeats::when_waiting,
    5 "is not held up by a heartbeat that blocks or fails" => heartbeats::when_unheard,
    9 "hands back the whole frames that it read and did not send" => handing_back::on_stop,
    8 "stops at once, whatever it is waiting for" => endings::stops,
    6 "sends the last frames and returns when the socket ends" => endings::disconnects,
    4 "returns at once when the receiver is gone" => endings::loses_receiver,
    4 "accounts for every frame when all of it happens together" => together::everything,
    3 "leaves no task behind when it returns or is dropped" => together::leaves_no_task,
];

pub fn run(answer: Answer) -> ! {
    harness::run(answer, CHECKS)
}
