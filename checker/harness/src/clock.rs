//! Virtual time: it moves only when every task waits, and then straight to the next timer.

use std::cell::Cell;
use std::sync::mpsc;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

use crate::show;

static IDLE: Notify = Notify::const_new();

thread_local! {
    static LAST_STOP: Cell<Option<Instant>> = const { Cell::new(None) };
    static STOPS: Cell<usize> = const { Cell::new(0) };
}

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

/// At how many instants the clock has stopped so far: for each timer that fell due, and a few
/// times on the way to a distant one.
///
/// The count rises fast while an answer polls. One that does not can cross days in no real time.
pub fn clock_stops() -> usize {
    STOPS.get()
}

/// Called as the runtime is about to sleep. If that wakes [`settle`], the clock stays put.
pub(crate) fn on_idle() {
    let now = Some(Instant::now());
    if LAST_STOP.replace(now) != now {
        STOPS.set(STOPS.get() + 1);
    }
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

#[cfg(test)]
mod tests {
    use tokio::time::sleep;

    use super::*;
    use crate::as_a_check;

    /// How often the clock stops during `pauses`, with idle moments at each.
    fn stops_in(pauses: &[Duration]) -> usize {
        as_a_check(async {
            settle().await;
            let before = clock_stops();
            for pause in pauses {
                sleep(*pause).await;
                settle().await;
                settle().await;
            }
            clock_stops() - before
        })
    }

    #[test]
    fn the_clock_stops_once_for_each_poll() {
        assert_eq!(stops_in(&[ms(1); 100]), 100);
    }

    #[test]
    fn the_clock_crosses_a_day_in_at_most_one_stop_for_each_level_of_tokios_timer_wheel() {
        assert!((1..=6).contains(&stops_in(&[Duration::from_hours(24)])));
    }
}
