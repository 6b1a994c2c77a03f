//! The checks, as scripts for the stage.

pub mod batches;
pub mod limits;
pub mod logging;
pub mod stopping;
