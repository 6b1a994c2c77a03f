//! Times the shutdown, and writes each phase to the log as it ends.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tracing::info;

#[derive(Default)]
pub struct Phases(Mutex<Option<Marks>>);

struct Marks {
    began: Instant,
    latest: Instant,
}

impl Phases {
    pub fn begin(&self) {
        info!("shutdown began");
        let now = Instant::now();
        *self.0.lock().unwrap() = Some(Marks {
            began: now,
            latest: now,
        });
    }

    /// Logs `phase` with the time since the one before it.
    pub fn end(&self, phase: &str) {
        if let Some(marks) = &mut *self.0.lock().unwrap() {
            info!(
                took_ms = marks.latest.elapsed().as_millis(),
                "shutdown: {phase}"
            );
            marks.latest = Instant::now();
        }
    }

    pub fn total(&self) -> Duration {
        let marks = self.0.lock().unwrap();
        marks
            .as_ref()
            .map_or(Duration::ZERO, |marks| marks.began.elapsed())
    }
}
