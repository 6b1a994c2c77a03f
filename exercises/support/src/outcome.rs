//! How a sync run and a shutdown can end.

/// How one run of the nightly sync ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOutcome {
    /// Every pending batch was tried, and counts in one of the two numbers.
    Completed { saved: usize, failed: usize },
    /// The service is shutting down.
    Cancelled,
    /// The run's time, or its root's, was up.
    OutOfTime,
    /// The list of pending batches could not be loaded.
    LoadFailed,
}

/// Whether running work ended within the grace period of a shutdown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drain {
    /// All of it did.
    Clean,
    /// Some was still running.
    TimedOut,
}
