//! Tells whether any of a set of files has changed, without the 0.12 s that cargo takes to.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A file's size and time of change, or its absence.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    path: PathBuf,
    seen: Option<(u64, SystemTime)>,
}

impl Stamp {
    pub fn of(path: PathBuf) -> Self {
        let metadata = fs::metadata(&path).ok();
        let seen = metadata.and_then(|file| Some((file.len(), file.modified().ok()?)));
        Self { path, seen }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(self.path.clone())
    }

    pub fn changed_since(&self, time: SystemTime) -> bool {
        self.seen.is_some_and(|(_, modified)| modified >= time)
    }
}
