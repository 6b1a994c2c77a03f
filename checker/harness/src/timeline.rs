//! Expected against observed, on one time axis.

use std::time::Duration;

use crate::protocol::Span;

/// Rows of a picture. Keep labels under 13 characters and notes under 28, for 80 columns.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Timeline(Vec<Span>);

impl Timeline {
    pub fn new() -> Self {
        Self::default()
    }

    /// A row from the start of the scene to `to`; `None` if it did not end.
    pub fn row(
        self,
        label: &str,
        to: impl Into<Option<Duration>>,
        note: impl Into<String>,
    ) -> Self {
        self.span(label, Duration::ZERO, to, note)
    }

    /// A row for something that took no time.
    pub fn instant(self, label: &str, at: Duration, note: impl Into<String>) -> Self {
        self.span(label, at, at, note)
    }

    pub fn span(
        mut self,
        label: &str,
        from: Duration,
        to: impl Into<Option<Duration>>,
        note: impl Into<String>,
    ) -> Self {
        self.0.push(Span {
            label: label.to_owned(),
            from,
            to: to.into(),
            note: note.into(),
        });
        self
    }

    pub(crate) fn into_spans(self) -> Vec<Span> {
        self.0
    }
}
