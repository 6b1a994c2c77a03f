//! A report for a terminal. The diagnosis comes last, where it stays on the screen.

use super::diagnosis;
use super::style::{BAD, FAINT, GOOD, NOTICE, STRONG, as_text, count, paragraph};
use crate::compile::Diagnostic;
use crate::course::clickable;
use crate::report::{CheckReport, CheckStatus, Report, Status};

const MOST_WARNINGS: usize = 2;

/// All that there is to say about one answer, but for the next step.
pub fn report(report: &Report) -> String {
    let mut blocks = Vec::new();
    match report.status {
        Status::NotStarted => blocks.extend([headline(report), where_to_start(report)]),
        Status::CompileError => {
            blocks.extend(report.diagnostics.iter().map(diagnostic));
            blocks.push(headline(report));
            blocks.extend(report.problem.iter().map(|why| paragraph(why, "  ")));
        }
        Status::Passed => blocks.extend([checks(report), headline(report)]),
        Status::Failed => {
            blocks.extend(
                report
                    .diagnostics
                    .iter()
                    .take(MOST_WARNINGS)
                    .map(diagnostic),
            );
            blocks.extend([checks(report), headline(report)]);
            blocks.extend(diagnosis::blocks(report));
            blocks.extend(still_to_write(report));
        }
    }
    blocks.join("\n")
}

/// One line of a table of exercises.
pub fn row(report: &Report) -> String {
    let exercise = &report.exercise;
    let (style, state) = state(report);
    format!(
        "{:<5}{:<26}{:>3}/{:<3}  {style}{state}{style:#}\n",
        exercise.id(),
        exercise.name,
        report.score(),
        report.max_score()
    )
}

/// The verdict in a few words.
pub(super) fn state(report: &Report) -> (anstyle::Style, String) {
    match (report.status, report.mistakes.first()) {
        (Status::Passed, _) => (GOOD, "passed".to_owned()),
        (Status::NotStarted, _) => (FAINT, "not started".to_owned()),
        (Status::CompileError, _) => (BAD, "does not compile".to_owned()),
        (Status::Failed, Some(lead)) => (BAD, format!("failed: {}", lead.id)),
        (Status::Failed, None) if report.evidence_of(None).is_none() => {
            (NOTICE, "partly done".to_owned())
        }
        (Status::Failed, None) => (BAD, "failed".to_owned()),
    }
}

fn headline(report: &Report) -> String {
    let passed = report.checks_that(CheckStatus::Passed).count();
    let ran = report.checks.len() - report.checks_that(CheckStatus::Skipped).count();
    let points = format!("{} of {} points", report.score(), report.max_score());
    let (style, verdict) = match report.status {
        Status::Passed => (
            GOOD,
            format!("passed, all {}, {points}", count(ran, "check")),
        ),
        Status::Failed => (BAD, format!("{passed} of {ran} checks pass, {points}")),
        Status::CompileError => (BAD, "does not compile".to_owned()),
        Status::NotStarted => (NOTICE, "not started".to_owned()),
    };
    let (id, name) = (report.exercise.id(), &report.exercise.name);
    format!("{STRONG}{id} {name}:{STRONG:#} {style}{verdict}{style:#}\n")
}

fn checks(report: &Report) -> String {
    let line = |check: &CheckReport| {
        let (style, word, earned) = match check.status {
            CheckStatus::Passed => (GOOD, "pass", check.points),
            CheckStatus::Failed => (BAD, "FAIL", 0),
            CheckStatus::NotStarted => (NOTICE, "todo", 0),
            CheckStatus::Skipped => (FAINT, "skip", 0),
        };
        let name = match check.status {
            CheckStatus::Skipped => format!("{} ({})", check.name, check.message),
            _ => check.name.clone(),
        };
        let name = paragraph(&name, &" ".repeat(14));
        let points = check.points;
        format!(
            "  {style}{word}{style:#} {earned:>2}/{points:<2}  {}",
            name.trim_start()
        )
    };
    report.checks.iter().map(line).collect()
}

fn diagnostic(diagnostic: &Diagnostic) -> String {
    let text = as_text(diagnostic.rendered.trim_end());
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let style = if first.starts_with("error") {
        BAD
    } else {
        NOTICE
    };
    format!("{style}{first}{style:#}\n{rest}\n")
}

fn where_to_start(report: &Report) -> String {
    let exercise = &report.exercise;
    let path = |path| as_text(&clickable(path));
    let file = path(&report.answer.root);
    if let Some(why) = &report.problem {
        let stub = clickable(&exercise.stub());
        return paragraph(&format!("{why} The untouched stub is {stub}"), "  ");
    }
    let todo = report.checks.iter().find_map(|check| check.place.as_ref());
    let file = todo.map_or(file, |todo| format!("{}:{}", path(&todo.path), todo.line));
    format!(
        "  {}\n\n  1. Read the lesson      {}\n  2. Replace the todo!()  {file}\n",
        exercise.title,
        as_text(&clickable(&exercise.lesson())),
    )
}

fn still_to_write(report: &Report) -> Option<String> {
    let waiting: Vec<_> = report.checks_that(CheckStatus::NotStarted).collect();
    let mut links: Vec<_> = (waiting.iter().filter_map(|check| check.place.as_ref()))
        .map(diagnosis::link)
        .collect();
    links.sort();
    links.dedup();
    let checks = count(waiting.len(), "check");
    (!waiting.is_empty()).then(|| {
        format!(
            "{NOTICE}Still to write:{NOTICE:#} {checks} reached a todo!()\n{}",
            links.concat()
        )
    })
}
