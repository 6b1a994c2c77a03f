//! The one thing that can cancel a context.

use std::panic::Location;

use super::{Context, Counted};
use crate::inspect::{self, Ending, Event};

/// Cancels its context when dropped. Bind it to a name: `_` drops it on the spot.
#[must_use = "dropping the guard cancels its context"]
#[derive(Debug)]
pub struct CancelGuard(pub(super) Context);

impl CancelGuard {
    /// Cancels the context and all that descend from it. It does nothing to one that has ended.
    #[track_caller]
    pub fn cancel(&self) {
        self.end(Location::caller());
    }

    fn end(&self, by: &'static Location<'static>) {
        let Self(context) = self;
        let live = context.ending().is_none();
        let _cancelling = Counted::among(&context.0.cancelling);
        if live && context.0.ending.set(Ending::cancelled(by)).is_ok() {
            inspect::record(|| Event::Cancelled(context.clone()));
        }
        context.0.token.cancel();
    }
}

impl Drop for CancelGuard {
    fn drop(&mut self) {
        // A drop has no caller to track; the line that made the guard is the nearest thing.
        self.end(self.0.0.made_by);
    }
}
