//! Ids and durations that vary with the seed, so that answering by rote fails.
//!
//! Each check starts from the seed and its own number, whatever ran before it.

use std::iter;
use std::ops::Range;
use std::time::Duration;

/// A whole number of milliseconds, the grid on which tokio's timers fire.
pub fn millis(range: Range<u64>) -> Duration {
    Duration::from_millis(number(range))
}

pub fn number(range: Range<u64>) -> u64 {
    fastrand::u64(range)
}

/// An id such as `depot-4821`.
pub fn id(prefix: &str) -> String {
    format!("{prefix}-{}", number(1000..10_000))
}

/// Bytes of every value, which do not survive a trip through a `String`.
pub fn bytes(length: usize) -> Vec<u8> {
    let pattern: Vec<u8> = iter::once(0xFF)
        .chain(iter::repeat_with(|| fastrand::u8(..)))
        .take(length.min(251))
        .collect();
    let mut bytes = pattern.repeat(length.div_ceil(pattern.len().max(1)));
    bytes.truncate(length);
    bytes
}
