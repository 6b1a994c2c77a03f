//! The clones that the benchmark works in, so that it touches nobody's answers.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use checker::course::Course;
use checker::exercise::Exercise;

use crate::measure::time;

pub struct Workspace {
    pub dir: PathBuf,
    pub course: Course,
    /// A second clone, in which the same exercises are laid out for the other runners.
    pub rivals: PathBuf,
}

impl Workspace {
    pub fn clone_into(dir: &Path) -> Result<Self> {
        ensure!(
            env::var_os("CARGO_TARGET_DIR").is_none(),
            "unset CARGO_TARGET_DIR: each clone needs a target folder of its own"
        );
        fs::create_dir_all(dir)?;
        let dir = std::path::absolute(dir)?;
        let source = Course::find(Path::new(env!("CARGO_MANIFEST_DIR")))?.root;
        for name in ["course", "rivals"] {
            let git = |arguments: &[&str]| {
                let mut git = command("git", &dir.join(name));
                git.args(arguments);
                git
            };
            fs::create_dir_all(dir.join(name))?;
            time(&mut git(&["init"]), true)?;
            time(git(&["fetch", "--depth=1"]).arg(&source).arg("HEAD"), true)?;
            time(&mut git(&["checkout", "--force", "FETCH_HEAD"]), true)?;
        }
        Ok(Self {
            course: Course::find(&dir.join("course"))?,
            rivals: dir.join("rivals"),
            dir,
        })
    }

    pub fn warm_up(&self, exercises: &[&Exercise]) -> Result<()> {
        for exercise in exercises {
            time(&mut self.cargo_run(&[&exercise.id(), "--solution"]), true)?;
        }
        Ok(())
    }

    /// The checker as `cargo run` builds it for a student.
    pub fn checker(&self, arguments: &[&str]) -> Command {
        let binary = self.course.root.join("target/debug/checker");
        let mut checker = command(binary.with_extension(EXE_EXTENSION), &self.course.root);
        checker.args(arguments);
        checker
    }

    pub fn cargo_run(&self, arguments: &[&str]) -> Command {
        let mut cargo = command("cargo", &self.course.root);
        cargo.args(["run", "-p", "checker", "--"]).args(arguments);
        cargo
    }
}

/// A command as a shell in `dir` would start it, without what `cargo run` has set for this program.
pub fn command(program: impl AsRef<OsStr>, dir: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(dir)
        .env("RUST_BACKTRACE", "0")
        .env_remove("LD_LIBRARY_PATH");
    for (name, _) in env::vars() {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}
