//! The scenes. In each, the first heartbeat that matters is due at one second.

pub mod endings;
mod flood;
pub mod forwarding;
pub mod heartbeats;
pub mod together;

use std::time::Duration;

use harness::random;

use crate::mistakes::FRAMES_MISREAD;
use crate::script::Script;

/// Cuts of a frame: inside its length, just after it, and inside its payload.
const CUTS: [usize; 3] = [9, 2, 1];

/// A time soon after the start.
fn early() -> Duration {
    random::millis(110..290)
}

/// A time after [`early`], and still before the first heartbeat.
fn later() -> Duration {
    random::millis(510..790)
}

/// A time between the first heartbeat and the second.
fn after_a_beat() -> Duration {
    random::millis(1210..1690)
}

/// A scene that begins with one frame, which nothing puts at risk.
fn one_frame(story: impl Into<String>) -> Script {
    Script::new(story).frames(early(), 1, FRAMES_MISREAD)
}
