//! The scenes. Their times are in hundredths of the period.

pub mod panics;
pub mod stopping;
pub mod ticks;
