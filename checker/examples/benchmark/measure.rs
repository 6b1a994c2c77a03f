//! Clocks, memory and tables.

use std::fs;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub type Seconds = f64;

/// Times a command that must end as `succeeds` says, so that no figure comes from a broken run.
pub fn time(command: &mut Command, succeeds: bool) -> Result<Seconds> {
    Ok(time_output(command, succeeds)?.0)
}

pub fn time_output(command: &mut Command, succeeds: bool) -> Result<(Seconds, Output)> {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output();
    let seconds = start.elapsed().as_secs_f64();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success() == succeeds,
        "{command:?} ended with {}:\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((seconds, output))
}

pub fn median(mut timings: Vec<Seconds>) -> Seconds {
    timings.sort_by(f64::total_cmp);
    timings[timings.len() / 2]
}

pub fn median_of(rounds: usize, mut timing: impl FnMut() -> Result<Seconds>) -> Result<Seconds> {
    Ok(median(
        (0..rounds).map(|_| timing()).collect::<Result<_>>()?,
    ))
}

/// A figure in MB from one of a process's files in Linux's `/proc`.
pub fn megabytes(process: u32, file: &str, field: &str) -> Option<f64> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix(field))?;
    let kibibytes: f64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// The memory of a process and all below it, with shared pages counted once.
pub fn megabytes_of_tree(process: u32) -> Option<f64> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .ok()?
        .flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let children: String = lists.collect();
    let children = children
        .split_whitespace()
        .filter_map(|child| child.parse().ok());
    Some(
        megabytes(process, "smaps_rollup", "Pss:")?
            + children.filter_map(megabytes_of_tree).sum::<f64>(),
    )
}

/// A dash stands for what could not be measured here.
pub fn figure(value: Option<f64>, decimals: usize, unit: &str) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}{unit}"))
}

pub fn table(title: &str, columns: &[&str]) {
    println!(
        "\n### {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

pub fn row(cells: &[impl AsRef<str>]) {
    let cells: Vec<_> = cells.iter().map(AsRef::as_ref).collect();
    println!("| {} |", cells.join(" | "));
}
