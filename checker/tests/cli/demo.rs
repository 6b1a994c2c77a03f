//! `checker demo`. The system's own tests are in `checker/demo/tests`.

use std::fs;

use crate::fixture::{Ran, checker_in, real_root};

#[test]
fn the_tour_passes_on_the_reference() {
    Ran::of(checker_in(real_root()).args(["demo", "--solution"]))
        .exits(0)
        .says("depot-7")
        .says("All six scenes did what they should");
}

#[test]
fn arguments_and_the_exit_status_are_the_systems_own() {
    let arguments = ["demo", "--solution", "--serve", "--", "--cron", "nightly"];
    let ran = Ran::of(checker_in(real_root()).args(arguments));
    ran.exits(2);
    assert!(
        ran.stderr.contains("not a usable cron expression"),
        "{ran:?}"
    );
}

#[test]
fn a_students_copy_names_what_is_not_started_without_building() {
    let dir = tempfile::tempdir().unwrap();
    let copy = dir.path().join("course");
    Ran::of(checker_in(real_root()).arg("export").arg(&copy)).exits(0);
    assert!(fs::exists(copy.join("checker/demo/adapter.rs")).unwrap());

    Ran::of(checker_in(&copy).arg("demo").env("CARGO", "no-such-cargo"))
        .exits(1)
        .says("ex1 call_within_budget: not started")
        .says("ex5 route_planner: not started")
        .says("cannot run without ex1");
}
