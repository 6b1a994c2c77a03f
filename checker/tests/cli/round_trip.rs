//! From the instructor's copy to a student and back.

use crate::fixture::sources::{DEAF, RIGHT, answer};
use crate::fixture::{Fixture, Ran};

#[test]
fn an_edition_that_is_solved_packed_and_graded_gives_the_scores_that_the_student_saw() {
    let course = Fixture::with("course", &["trip_a", "trip_b", "trip_c", "trip_d"]);
    course.run(&["export", "../student"]).exits(0);
    let student = course.beside("student");
    let in_modules = "mod steps;\npub use steps::wait;\n";
    for (file, source) in [
        ("trip_a/src/lib.rs", format!("\u{feff}{in_modules}")),
        ("trip_a/src/steps/mod.rs", answer(RIGHT)),
        ("trip_b/src/lib.rs", answer(DEAF).replace('\n', "\r\n")),
        ("trip_c/src/lib.rs", answer("7")),
    ] {
        student.write(&format!("exercises/{file}"), source);
    }
    let seen = student.run(&["all", "--format", "json"]).exits(1).json();
    let seen = seen["exercises"].as_array().unwrap().iter();
    let seen: Vec<_> = seen.map(|report| report["score"].to_string()).collect();
    assert_eq!(seen, ["100", "50", "0", "0"]);

    student.run(&["pack", "../class/student-01.zip"]).exits(0);
    // Confinement has tests of its own, and not every machine allows it.
    let grade = ["grade", "../class", "--out", "../out", "--unconfined"];
    Ran::of(course.command(&grade).args(["--seed", "99"])).exits(0);
    let gradebook = course.read("../out/grades.csv");
    let row = format!("\nstudent-01,{},150,", seen.join(","));
    assert!(gradebook.contains(&row), "{gradebook}");
}
