//! The commands that give no single verdict.

use std::fs;

use anyhow::Result;
use checker::exercise::Exercise;

use crate::measure::{median_of, row, table, time};
use crate::save::wrong_answer;
use crate::workspace::Workspace;

pub fn run(workspace: &Workspace, exercise: &Exercise, rounds: usize) -> Result<()> {
    let id = exercise.id();
    fs::write(exercise.student_file(), wrong_answer(exercise, "panicked")?)?;
    time(&mut workspace.checker(&[&id]), false)?;
    time(&mut workspace.checker(&["demo", "--solution"]), true)?;

    table("Other commands", &["Command", "Time"]);
    for (arguments, rounds) in [
        (&[][..], rounds),
        (&["hint", &id], rounds),
        (&["all", "--solution"], rounds),
        (&["demo", "--solution"], 1),
        (&["verify", &id], 1),
    ] {
        let seconds = median_of(rounds, || time(&mut workspace.checker(arguments), true))?;
        let command = format!("checker {}", arguments.join(" "));
        row(&[
            format!("`{}`", command.trim_end()),
            format!("{seconds:.3} s"),
        ]);
    }
    fs::copy(exercise.stub(), exercise.student_file())?;
    Ok(())
}
