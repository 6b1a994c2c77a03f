//! The course's benchmark: `cargo run -p checker --example benchmark`.
//!
//! It works in clones of the last commit, and prints Markdown. `docs/benchmark.md` has the method.

mod class;
mod commands;
mod first_verdict;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/grade/generator.rs"]
mod generator;
mod measure;
mod rivals;
mod save;
mod steadiness;
mod workspace;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use workspace::Workspace;

/// Times the checker, against rustlings and workshop-runner (`wr`) if they are on PATH.
#[derive(Parser)]
struct Options {
    /// What to measure; all of it by default
    parts: Vec<Part>,
    /// Only these exercises, such as ex1-ex4
    #[arg(long)]
    only: Option<String>,
    /// How many timings go into each median
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// The size of the class; one ten times as large is graded too
    #[arg(long, default_value_t = 200)]
    class: usize,
    /// The least number of runs on a busy machine
    #[arg(long, default_value_t = 1000)]
    runs: usize,
    /// Work in this folder and keep it, so that a later run need not build again
    #[arg(long)]
    keep: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    /// From a fresh clone to a verdict, and the cost of building the whole course
    First,
    /// From a save to its verdict
    Save,
    /// Compile errors, and answers that hang or spin
    Trouble,
    /// The other commands
    Commands,
    /// Grading a class
    Class,
    /// Verdicts on a busy machine, with other seeds
    Steady,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let workspace = Workspace::clone_into(options.keep.as_deref().unwrap_or(scratch.path()))?;
    let exercises = workspace.course.only(options.only.as_deref())?;
    let wanted = |part: &&Part| options.parts.is_empty() || options.parts.contains(part);
    for part in Part::value_variants().iter().filter(wanted) {
        if *part != Part::First {
            workspace.warm_up(&exercises)?;
        }
        match part {
            Part::First => first_verdict::run(&workspace)?,
            Part::Save => save::run(&workspace, &exercises, options.rounds)?,
            Part::Trouble => save::trouble(&workspace, &exercises, options.rounds)?,
            Part::Commands => commands::run(&workspace, exercises[0], options.rounds)?,
            Part::Class => class::run(&workspace, exercises[0], options.class)?,
            Part::Steady => steadiness::run(&workspace, &exercises, options.runs)?,
        }
    }
    Ok(())
}
