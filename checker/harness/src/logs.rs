//! What the answer logs with `tracing`: printed for the student, and kept for the check.

use std::fmt::{self, Write};
use std::sync::Mutex;

use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::Failure;
use crate::protocol::{ANSWER_CRATE, Pointer};

static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

#[derive(Clone, Debug)]
pub struct Entry {
    pub level: Level,
    /// The message, then the other fields.
    pub text: String,
    source: &'static Metadata<'static>,
}

impl Entry {
    /// Whether it is at WARN or ERROR, where someone gets paged.
    pub fn is_alarm(&self) -> bool {
        self.level <= Level::WARN
    }

    /// Makes `failure` point at the line that logged this.
    pub fn blame(&self, failure: Failure) -> Failure {
        failure.pointing(Pointer {
            file: self.source.file().unwrap_or_default().to_owned(),
            line: self.source.line().unwrap_or_default(),
            column: 0,
            label: format!("logged here, at {}", self.level),
        })
    }
}

/// Takes what the answer has logged since the check began, or since the last call.
pub fn take() -> Vec<Entry> {
    std::mem::take(&mut ENTRIES.lock().unwrap())
}

/// How many entries [`take`] would return.
pub fn count() -> usize {
    ENTRIES.lock().unwrap().len()
}

pub(crate) fn install() {
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Recorder))
        .expect("no answer has run yet");
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    /// By module, not by target: the answer may choose any target, and libraries log too.
    fn enabled(&self, source: &Metadata<'_>, _: Context<'_, S>) -> bool {
        let module = source.module_path().unwrap_or_default();
        module.split("::").next() == Some(ANSWER_CRATE)
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(text, " {value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        let source = event.metadata();
        let level = *source.level();
        println!("{level:>5}{text}");
        ENTRIES.lock().unwrap().push(Entry {
            level,
            text: text.trim_start().to_owned(),
            source,
        });
    }
}
