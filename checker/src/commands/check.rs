//! `checker ex3` and `checker all`.

use anyhow::{Result, ensure};

use super::overview;
use crate::answer::Answer;
use crate::cli::{CheckArgs, Exit, Format, Options, command_line, print};
use crate::course::Course;
use crate::exercise::Exercise;
use crate::judge::Judge;
use crate::parallel;
use crate::progress::{Progress, Standing};
use crate::render::ci::{Suite, github, junit};
use crate::render::{json, text};
use crate::report::{Report, Status};

pub fn run(course: &Course, args: &CheckArgs, options: Options) -> Result<Exit> {
    // A program that asks for a format wants every check, which progress does not keep.
    if args.exercise.is_none() && options.format == Format::Text {
        return overview::run(course, options.seed);
    }
    let exercises = course.select(args.exercise.as_deref())?;
    ensure!(
        args.answer.is_none() || exercises.len() == 1,
        "--answer is for one exercise. Name it in place of `all`."
    );
    let mut work = Vec::new();
    for exercise in exercises {
        let answer = other_answer_to(exercise, args)?;
        work.push((Judge::new(course, exercise)?, answer));
    }
    let reports = parallel::map(&work, |(judge, answer)| match answer {
        Some(answer) => judge.judge(answer, options.seed),
        None => Progress::of(course, judge.exercise).check(judge, options.seed),
    });
    let reports = reports.into_iter().collect::<Result<Vec<_>>>()?;

    let is_own_work = !args.solution && args.answer.is_none();
    print(&match (options.format, &reports[..]) {
        (Format::Json, _) => json::reports(&reports),
        (Format::Junit, _) => junit::document(course, &Suite::of_reports(&reports)),
        (Format::Github, _) => github::publish(course, &Suite::of_reports(&reports))?,
        (Format::Text, [report]) if is_own_work => {
            text::report(report) + "\n" + &next_step(course, report)
        }
        (Format::Text, [report]) => text::report(report),
        (Format::Text, _) if is_own_work => table(&reports) + "\n" + &overview::next_step(course),
        (Format::Text, _) => table(&reports),
    })?;
    Ok(Exit::success_if(
        reports.iter().all(|report| report.status == Status::Passed),
    ))
}

/// The answer that was asked for in place of the student's own.
fn other_answer_to(exercise: &Exercise, args: &CheckArgs) -> Result<Option<Answer>> {
    match &args.answer {
        Some(path) => Answer::at(path).map(Some),
        None if args.solution => Answer::at(&exercise.reference()?).map(Some),
        None => Ok(None),
    }
}

fn next_step(course: &Course, report: &Report) -> String {
    let exercise = &report.exercise;
    let command = |name| command_line(&format!("{name} {}", exercise.id()));
    let watch = ("On each save", command("watch"));
    match report.status {
        Status::CompileError => text::labelled(&[watch]),
        Status::Failed | Status::NotStarted => {
            text::labelled(&[("Get a hint", command("hint")), watch])
        }
        Status::Passed => {
            let compare = exercise
                .reference()
                .map(|_| [("Compare", command("solution"))]);
            let compare = compare.map(|line| text::labelled(&line) + "\n");
            compare.unwrap_or_default() + &overview::go_to(Progress::of(course, exercise).next())
        }
    }
}

fn table(reports: &[Report]) -> String {
    text::table((reports.iter()).map(|report| (&report.exercise, Standing::of(report))))
}
