//! A folder in which one answer at a time is compiled and run.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::rustc::joined;
use crate::course::Course;
use crate::exercise::Exercise;

pub struct Workbench {
    dir: PathBuf,
    _lock: File,
}

impl Workbench {
    /// Takes the exercise's first free bench.
    ///
    /// Benches are reused, not temporary: rustc's incremental cache stays warm, and an interrupted
    /// run leaves nothing to pile up.
    pub fn take(course: &Course, exercise: &Exercise) -> Result<Self> {
        let mut number = 0;
        loop {
            let dir = (course.cache_dir().join(&exercise.name)).join(format!("bench-{number}"));
            let cannot_write = || format!("cannot write to {}", dir.display());
            fs::create_dir_all(&dir).with_context(cannot_write)?;
            let lock = File::create(dir.with_extension("lock")).with_context(cannot_write)?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { dir, _lock: lock }),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error).with_context(cannot_write),
            }
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Every process that reads or runs the answer starts here.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        // Printing a backtrace can take longer than all the checks.
        command.current_dir(&self.dir).env("RUST_BACKTRACE", "0");
        command.env_remove("RUST_LIB_BACKTRACE");
        command
    }

    pub(super) fn executable(&self) -> PathBuf {
        self.dir.join("answer").with_extension(EXE_EXTENSION)
    }

    pub(super) fn incremental_flag(&self) -> Option<OsString> {
        Some(joined("-Cincremental=", &self.dir.join("incremental")))
    }
}
