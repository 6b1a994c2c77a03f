//! Where contexts came from and how they ended: the evidence on which checks name a mistake.
//!
//! Answers have no use for this module.

use std::panic::Location;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::{Context, ContextError};

/// A line of source code.
pub type Line = &'static Location<'static>;

/// The call that made a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Background,
    Cancel,
    Timeout(Duration),
    Deadline(Instant),
    Value,
    WithoutCancel,
}

/// How and when a context ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub reason: ContextError,
    pub at: Instant,
    /// The call of `cancel`, or the line that made the guard that was dropped.
    pub cancelled_by: Option<Line>,
}

impl Ending {
    pub(crate) fn expired(at: Instant) -> Self {
        Self {
            reason: ContextError::DeadlineExceeded,
            at,
            cancelled_by: None,
        }
    }

    pub(crate) fn cancelled(by: Line) -> Self {
        Self {
            reason: ContextError::Cancelled,
            at: Instant::now(),
            cancelled_by: Some(by),
        }
    }
}

/// What `err` and `done` have been asked of one context. [`Inspect`] says what each field means.
#[derive(Default)]
pub(crate) struct Looks {
    pub(crate) waiting: AtomicUsize,
    pub(crate) awaited: AtomicBool,
    pub(crate) awaited_late: AtomicBool,
    pub(crate) found_ended: AtomicBool,
}

/// A context's history. Reading it leaves no trace, where `err` and `done` do.
pub trait Inspect {
    fn origin(&self) -> Origin;
    /// Whether it was given a timeout or a deadline of its own.
    fn is_limit(&self) -> bool {
        matches!(self.origin(), Origin::Timeout(_) | Origin::Deadline(_))
    }
    fn made_by(&self) -> Line;
    fn born_at(&self) -> Instant;
    /// This context, then its parent, and so on up to its root.
    fn ancestry(&self) -> impl Iterator<Item = &Context>;
    /// Whether the two are clones of one context.
    fn is(&self, other: &Context) -> bool;
    fn ended(&self) -> Option<Ending>;
    /// Whether a call of `done` is waiting on this very context.
    fn is_awaited(&self) -> bool;
    /// Whether one has ever been polled, even if it did not have to wait.
    fn was_awaited(&self) -> bool;
    /// Whether one was first polled when this context had already ended.
    fn was_awaited_late(&self) -> bool;
    /// Whether `err` or `done` has told anyone that this very context had ended.
    fn was_found_ended(&self) -> bool;
}

impl Inspect for Context {
    fn origin(&self) -> Origin {
        self.0.origin
    }

    fn made_by(&self) -> Line {
        self.0.made_by
    }

    fn born_at(&self) -> Instant {
        self.0.born_at
    }

    fn ancestry(&self) -> impl Iterator<Item = &Context> {
        self.lineage()
    }

    fn is(&self, other: &Context) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn ended(&self) -> Option<Ending> {
        self.ending()
    }

    fn is_awaited(&self) -> bool {
        self.0.looks.waiting.load(Ordering::Relaxed) > 0
    }

    fn was_awaited(&self) -> bool {
        self.0.looks.awaited.load(Ordering::Relaxed)
    }

    fn was_awaited_late(&self) -> bool {
        self.0.looks.awaited_late.load(Ordering::Relaxed)
    }

    fn was_found_ended(&self) -> bool {
        self.0.looks.found_ended.load(Ordering::Relaxed)
    }
}

/// One entry of the journal, which orders what happens within one instant of a paused clock.
#[derive(Clone, Debug)]
pub enum Event {
    Made(Context),
    /// The context was live, and its own guard ended it.
    Cancelled(Context),
    SchedulerStopped {
        by: Line,
        at: Instant,
    },
    SignalMade {
        by: Line,
    },
}

/// An answer that makes contexts in an endless loop must not take all memory with it.
const JOURNAL_LIMIT: usize = 100_000;

static RECORDING: AtomicBool = AtomicBool::new(false);
static JOURNAL: Mutex<Vec<Event>> = Mutex::new(Vec::new());

/// Starts an empty journal for the whole process. Nothing is recorded before the first call.
pub fn start_journal() {
    let earlier = std::mem::take(&mut *entries());
    RECORDING.store(true, Ordering::Relaxed);
    // Dropped outside the lock: a context's value may hold a guard, whose drop is recorded.
    drop(earlier);
}

/// What has happened since [`start_journal`], in order.
pub fn journal() -> Vec<Event> {
    entries().clone()
}

pub(crate) fn record(event: impl FnOnce() -> Event) {
    if RECORDING.load(Ordering::Relaxed) {
        let mut entries = entries();
        if entries.len() < JOURNAL_LIMIT {
            entries.push(event());
        }
    }
}

fn entries() -> MutexGuard<'static, Vec<Event>> {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}
