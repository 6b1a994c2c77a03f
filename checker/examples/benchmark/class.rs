//! Grading a class, against a loop of copy and `cargo test`.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use checker::exercise::Exercise;

use crate::generator::{self, Kind};
use crate::measure::{Seconds, figure, megabytes_of_tree, row, table, time};
use crate::rivals::Layout;
use crate::workspace::Workspace;

const SAMPLING: Duration = Duration::from_millis(500);

pub fn run(workspace: &Workspace, exercise: &Exercise, size: usize) -> Result<()> {
    let title = format!("Grading {}", exercise.id());
    table(
        &title,
        &[
            "Students",
            "By",
            "Time",
            "Against the first row",
            "Peak memory",
        ],
    );
    let (first, memory) = grade(workspace, exercise, size)?;
    let report = |size: usize, by: &str, seconds: Seconds, memory| {
        let (time, ratio) = (
            format!("{seconds:.0} s"),
            format!("{:.1} ×", seconds / first),
        );
        row(&[
            &size.to_string(),
            by,
            &time,
            &ratio,
            &figure(memory, 0, " MB"),
        ]);
    };
    report(size, "`grade`", first, memory);
    report(
        size,
        "copy and `cargo test`",
        by_loop(workspace, exercise, size)?,
        None,
    );
    let (seconds, memory) = grade(workspace, exercise, 10 * size)?;
    report(10 * size, "`grade`", seconds, memory);
    Ok(())
}

fn grade(
    workspace: &Workspace,
    exercise: &Exercise,
    size: usize,
) -> Result<(Seconds, Option<f64>)> {
    let dir = tempfile::tempdir_in(&workspace.dir)?;
    let (class, out) = (dir.path().join("class"), dir.path().join("out"));
    generator::hand_in(&generator::class(&[exercise], size), &[exercise], &class);

    let start = Instant::now();
    let mut command = workspace.checker(&["grade", "--only", &exercise.id()]);
    command
        .arg(class)
        .arg("--out")
        .arg(&out)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    let process = child.id();
    let waiting = thread::spawn(move || (child.wait(), start.elapsed()));
    let mut peak = None;
    while !waiting.is_finished() {
        peak = megabytes_of_tree(process)
            .into_iter()
            .chain(peak)
            .reduce(f64::max);
        thread::sleep(SAMPLING);
    }
    let (status, elapsed) = waiting.join().expect("waiting does not panic");
    ensure!(status?.success(), "{command:?} failed");
    let rows = csv::Reader::from_path(out.join("grades.csv"))?
        .records()
        .count();
    ensure!(rows == size, "{rows} rows for {size} students");
    Ok((elapsed.as_secs_f64(), peak))
}

fn by_loop(workspace: &Workspace, exercise: &Exercise, size: usize) -> Result<Seconds> {
    let layout = Layout::of(workspace, exercise)?;
    time(&mut layout.cargo_test(), false)?;
    let mut seconds = 0.0;
    for student in generator::class(&[exercise], size) {
        let answer = &student.answers[0];
        layout.save(&answer.source);
        // Nothing here stops an answer from reading the solution.
        let passes = matches!(answer.kind, Kind::Right | Kind::ReadsSolution);
        seconds += time(&mut layout.cargo_test(), passes)?;
    }
    Ok(seconds)
}
