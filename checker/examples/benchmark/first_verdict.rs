//! From a fresh clone to a first verdict, and what building the whole course costs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::measure::{figure, row, table, time, time_output};
use crate::rivals::{Layout, Rival};
use crate::workspace::{Workspace, command};

pub fn run(workspace: &Workspace) -> Result<()> {
    let course = &workspace.course;
    let installed = workspace.dir.join("installed");
    for built in [
        course.root.join("target"),
        workspace.rivals.join("target"),
        installed.clone(),
    ] {
        if built.exists() {
            fs::remove_dir_all(built)?;
        }
    }
    // Downloads depend on the network, not on either tool.
    time(command("cargo", &course.root).arg("fetch"), true)?;

    let first = &course.exercises[0];
    let (ours, opening) = time_output(&mut workspace.cargo_run(&[&first.id()]), false)?;
    let (rest, others) = time_output(&mut workspace.cargo_run(&["all", "--solution"]), true)?;
    let (_, demo) = time_output(&mut workspace.cargo_run(&["demo", "--solution"]), true)?;
    let log = String::from_utf8([opening.stderr, others.stderr, demo.stderr].concat())?;
    let mut compiled = BTreeSet::new();
    let twice: Vec<_> = (log
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Compiling ")))
    .filter(|package| !compiled.insert(*package))
    .collect();

    let theirs = Rival::Rustlings.is_installed().then(|| -> Result<_> {
        let mut install = command("cargo", &workspace.dir);
        install
            .args(["install", "--locked", "rustlings", "--root"])
            .arg(&installed);
        let layout = Layout::of(workspace, first)?;
        Ok(time(&mut install, true)? + time(&mut layout.check(Rival::Rustlings), false)?)
    });

    table("The first build", &["What", "Measured"]);
    row(&["Fresh clone to the first verdict", &format!("{ours:.0} s")]);
    row(&[
        "Installing rustlings and running that exercise in it",
        &figure(theirs.transpose()?, 0, " s"),
    ]);
    row(&[
        "Building and checking all the other exercises",
        &format!("{rest:.0} s"),
    ]);
    let twice = format!("{} of {} {}", twice.len(), compiled.len(), twice.join(", "));
    row(&[
        "Crates compiled twice, over the course and the demo",
        twice.trim_end(),
    ]);
    let size = bytes_in(&course.root.join("target"))? as f64 / 1e9;
    row(&["`target/` after that", &format!("{size:.2} GB")]);
    Ok(())
}

/// Counts a file once for each of its hard links, which errs on the large side.
fn bytes_in(path: &Path) -> Result<u64> {
    let metadata = fs::symlink_metadata(path)?;
    if !metadata.is_dir() {
        return Ok(metadata.len());
    }
    fs::read_dir(path)?
        .map(|entry| bytes_in(&entry?.path()))
        .sum()
}
