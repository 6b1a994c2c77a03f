//! The system as real processes, built on the reference answers unless a test says otherwise.

mod kills;
mod lookups;
mod refusals;
mod rig;
#[cfg(unix)]
mod signals;
mod store;
mod tour;
