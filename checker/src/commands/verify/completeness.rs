//! What an exercise must have, beyond answers that get the right verdicts.

use anyhow::Result;

use super::claims::{Claim, Expected};
use crate::course::Course;
use crate::judge::Judge;

/// The reference, and three in other styles.
const FEWEST_RIGHT_ANSWERS: usize = 4;

pub fn gaps(course: &Course, judge: &Judge, claims: &[Claim]) -> Result<Vec<String>> {
    let mut gaps = Vec::new();
    let right = claims
        .iter()
        .filter(|claim| claim.expected == Expected::Passes);
    if right.count() < FEWEST_RIGHT_ANSWERS {
        gaps.push("right/ needs at least three answers.".to_owned());
    }

    let of_course = (course.exercises.iter()).flat_map(|other| Claim::all_about(other).ok());
    let of_course: Vec<_> = of_course.flatten().collect();
    let mistakes = &judge.catalogue.mistakes;
    for (position, mistake) in mistakes.iter().enumerate() {
        let id = &mistake.id;
        let claims = if mistake.course_wide {
            &of_course
        } else {
            claims
        };
        let wanted = Expected::LeadsWith(id.clone());
        if !claims.iter().any(|claim| claim.expected == wanted) {
            gaps.push(format!("`{id}` has no wrong answer: add wrong/{id}.rs."));
        }
        let later = |id: &String| mistakes[position + 1..].iter().any(|other| other.id == *id);
        if later(id) {
            gaps.push(format!("`{id}` is described twice."));
        }
        for explained in mistake
            .explains
            .iter()
            .filter(|explained| !later(explained))
        {
            gaps.push(format!(
                "`{id}` explains `{explained}`, which is not listed after it."
            ));
        }
    }

    let hints = mistakes.iter().map(|mistake| &mistake.hints);
    for section in hints
        .chain([&judge.catalogue.start])
        .flat_map(|hints| &hints.section)
    {
        if judge.exercise.lesson_line(section).is_none() {
            gaps.push(format!("The lesson has no heading \"{section}\"."));
        }
    }
    gaps.sort();
    gaps.dedup();
    Ok(gaps)
}
