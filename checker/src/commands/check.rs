//! `checker ex3` and `checker all`.

use anyhow::{Result, ensure};

use crate::answer::Answer;
use crate::cli::{CheckArgs, Exit, Format, Options, command_line, print};
use crate::course::Course;
use crate::exercise::Exercise;
use crate::judge::Judge;
use crate::parallel;
use crate::render::ci::{Suite, github, junit};
use crate::render::{json, text};
use crate::report::{Report, Status};

pub fn run(course: &Course, args: &CheckArgs, options: Options) -> Result<Exit> {
    let exercises = course.select(args.exercise.as_deref())?;
    ensure!(
        args.answer.is_none() || exercises.len() == 1,
        "--answer is for one exercise. Name it in place of `all`."
    );
    let mut work = Vec::new();
    for exercise in exercises {
        let answer = answer_to(exercise, args)?;
        work.push((Judge::new(course, exercise)?, answer));
    }
    let reports = parallel::map(&work, |(judge, answer)| judge.judge(answer, options.seed));
    let reports = reports.into_iter().collect::<Result<Vec<_>>>()?;

    let is_own_work = !args.solution && args.answer.is_none();
    print(&match (options.format, &reports[..]) {
        (Format::Json, _) => json::reports(&reports),
        (Format::Junit, _) => junit::document(course, &Suite::of_reports(&reports)),
        (Format::Github, _) => github::publish(course, &Suite::of_reports(&reports))?,
        (Format::Text, [report]) if is_own_work => {
            text::report(report) + &next_step(course, report)
        }
        (Format::Text, [report]) => text::report(report),
        (Format::Text, _) => table(&reports),
    })?;
    Ok(Exit::success_if(
        reports.iter().all(|report| report.status == Status::Passed),
    ))
}

fn answer_to(exercise: &Exercise, args: &CheckArgs) -> Result<Answer> {
    match &args.answer {
        Some(path) => Answer::at(path),
        None if args.solution => Answer::at(&exercise.reference()?),
        None => Ok(Answer {
            root: exercise.student_file(),
        }),
    }
}

fn next_step(course: &Course, report: &Report) -> String {
    let current = &report.exercise;
    if report.status != Status::Passed {
        return format!("\nCheck again with: {}\n", command_line(&current.id()));
    }
    let next = course
        .exercises
        .iter()
        .find(|exercise| exercise.number > current.number);
    format!(
        "\nNext: {}\n",
        command_line(&next.map_or("all".to_owned(), Exercise::id))
    )
}

fn table(reports: &[Report]) -> String {
    let mut table: String = reports.iter().map(text::row).collect();
    let sum = |points: fn(&Report) -> u32| reports.iter().map(points).sum::<u32>();
    table += &format!(
        "\n{} of {} points\n",
        sum(Report::score),
        sum(Report::max_score)
    );
    if let Some(open) = reports
        .iter()
        .find(|report| report.status != Status::Passed)
    {
        table += &format!("Next: {}\n", command_line(&open.exercise.id()));
    }
    table
}
