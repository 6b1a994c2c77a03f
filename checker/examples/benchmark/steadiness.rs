//! Every right and wrong answer, with other seeds, while every core is busy four times over.

use std::hint::spin_loop;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, ensure};
use checker::answer::Answer;
use checker::compile::Workbench;
use checker::course::clickable;
use checker::exercise::Exercise;
use checker::judge::Judge;
use checker::parallel;
use checker::report::{Report, Status};

use crate::generator::files;
use crate::measure::{row, table};
use crate::workspace::Workspace;

const SPINNERS_PER_CORE: usize = 4;

pub fn run(workspace: &Workspace, exercises: &[&Exercise], runs: usize) -> Result<()> {
    let answers = exercises.iter().map(|exercise| answers_to(exercise));
    let answers = answers.collect::<Result<Vec<_>>>()?;
    let seeds_each = runs.div_ceil(answers.iter().map(Vec::len).sum());
    table(
        "Steadiness",
        &[
            "Exercise",
            "Answers",
            "Runs",
            "Wrong verdicts or changed diagnoses",
        ],
    );
    let mut unsteady = Vec::new();
    for (exercise, files) in exercises.iter().zip(answers) {
        let judge = Judge::new(&workspace.course, exercise)?;
        // Compiled first, since compiling has no limit that a busy machine could break.
        let programs = parallel::map(&files, |file| {
            let (bench, answer) = (
                Workbench::take(&workspace.course, exercise)?,
                Answer::at(file)?,
            );
            let program = judge.compile(&bench, &answer)?.ok();
            let program =
                program.ok_or_else(|| anyhow::anyhow!("{} does not compile", clickable(file)))?;
            Ok((bench, answer, program))
        });
        let programs = programs.into_iter().collect::<Result<Vec<_>>>()?;
        let work: Vec<_> = programs
            .iter()
            .flat_map(|program| vec![program; seeds_each])
            .collect();
        let problems = while_busy(|| {
            parallel::map(&work, |(bench, answer, program)| {
                let seed = fastrand::u64(2..1_000_000);
                Ok(problem(
                    &answer.root,
                    &judge.run(bench, answer, program, seed)?,
                    seed,
                ))
            })
        });
        let problems: Vec<_> = problems
            .into_iter()
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?;
        row(&[
            exercise.id(),
            files.len().to_string(),
            work.len().to_string(),
            problems.len().to_string(),
        ]);
        problems.iter().for_each(|problem| eprintln!("{problem}"));
        unsteady.extend(problems);
    }
    ensure!(
        unsteady.is_empty(),
        "{} runs were not steady",
        unsteady.len()
    );
    Ok(())
}

fn answers_to(exercise: &Exercise) -> Result<Vec<PathBuf>> {
    Ok([
        vec![exercise.reference()?],
        files(exercise, "right"),
        files(exercise, "wrong"),
    ]
    .concat())
}

fn problem(file: &Path, report: &Report, seed: u64) -> Option<String> {
    let lead = report.mistakes.first().map(|mistake| mistake.id.as_str());
    let holds = if file.parent()?.ends_with("wrong") {
        lead == file.file_prefix()?.to_str()
    } else {
        report.status == Status::Passed
    };
    let seen = report.evidence_of(lead).map_or("", |check| &check.message);
    (!holds).then(|| {
        format!(
            "{} with --seed {seed}: {:?}, {lead:?}. {seen}",
            clickable(file),
            report.status
        )
    })
}

fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        for _ in 0..SPINNERS_PER_CORE * cores {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    spin_loop();
                }
            });
        }
        let result = work();
        done.store(true, Relaxed);
        result
    })
}
