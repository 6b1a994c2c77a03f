//! One heartbeat at every whole period, and one at the start if the answer likes.

use std::time::Duration;

use harness::{Mistake, Timeline, Verdict, show};
use support::{HEARTBEAT, HEARTBEAT_PERIOD};

use crate::mistakes::WRONG_HEARTBEAT;
use crate::stage::Seen;

impl Seen {
    /// `if_late` is the cause, should a heartbeat come after its time or never.
    pub fn ensure_beats(&self, if_late: Mistake) -> Verdict {
        self.ensure_still_running()?;
        if let Some((_, byte)) = self.written.iter().find(|(_, byte)| *byte != HEARTBEAT) {
            let message = format!("Your pump wrote the byte {byte:#04x}, which is not HEARTBEAT.");
            return Err(self.failure(WRONG_HEARTBEAT, message));
        }
        let mut beats = self.written.iter().map(|(at, _)| *at).peekable();
        beats.next_if(Duration::is_zero);
        for due in (1..).map(|count| HEARTBEAT_PERIOD * count) {
            let at = beats.next();
            let (mistake, came) = match at {
                Some(at) if at == due => continue,
                None if due > self.until => break,
                Some(at) if at < due => (WRONG_HEARTBEAT, format!("One came at {}", show(at))),
                Some(at) => (if_late, format!("It came at {}", show(at))),
                None => (if_late, format!("None had come by {}", show(self.until))),
            };
            let message = format!("The next heartbeat was due at {}. {came}.", show(due));
            let note = at.map_or("stays silent", |_| "writes a heartbeat");
            let timeline = Timeline::new()
                .row("expected", due, "writes a heartbeat")
                .row("your pump", at, note);
            return Err(self.failure(mistake, message).with_timeline(timeline));
        }
        Ok(())
    }
}
