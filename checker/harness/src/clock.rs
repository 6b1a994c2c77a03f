//! Virtual time: it moves only when every task waits, and then straight to the next timer.

use std::sync::mpsc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

use crate::show;

static IDLE: Notify = Notify::const_new();

/// Shorthand for `Duration::from_millis`.
pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Like [`show`], for a limit that may be the longest duration, or be what a scene leaves of that.
pub fn show_limit(limit: Duration) -> String {
    if limit > Duration::MAX - Duration::from_hours(24) {
        "`Duration::MAX`".to_owned()
    } else {
        show(limit)
    }
}

/// Tells the time from the start of a scene. A check may play several, each with its own clock.
#[derive(Clone, Copy, Debug)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        crate::runner::begin_scene();
        Self(Instant::now())
    }

    pub fn now(self) -> Duration {
        self.time_of(Instant::now())
    }

    /// The time that the scene has at `instant`.
    pub fn time_of(self, instant: Instant) -> Duration {
        instant.saturating_duration_since(self.0)
    }

    /// The instant at which the scene has `time`.
    pub fn instant(self, time: Duration) -> Instant {
        self.0 + time
    }

    /// Lets the scene play up to and including `time`.
    pub async fn play_until(self, time: Duration) {
        tokio::time::sleep_until(self.instant(time)).await;
        settle().await;
    }
}

/// Returns once no task can do any more at this instant. The clock does not move.
///
/// It works only in a check: the runtime of a plain `#[tokio::test]` never says that it is idle.
pub async fn settle() {
    // Yielding fires the timers that are due and reads the sockets that are ready.
    tokio::task::yield_now().await;
    IDLE.notified().await;
}

/// Called as the runtime is about to sleep. If that wakes [`settle`], the clock stays put.
pub(crate) fn on_idle() {
    IDLE.notify_waiters();
}

/// Keeps the clock still while it lives.
///
/// Tokio takes a task that waits for a real socket or process to be idle, and would jump to the
/// next timer. It documents that a running blocking task prevents the jump.
pub struct ClockHold {
    _release: mpsc::Sender<()>,
}

impl ClockHold {
    pub fn begin() -> Self {
        let (release, released) = mpsc::channel();
        tokio::task::spawn_blocking(move || released.recv());
        Self { _release: release }
    }
}
