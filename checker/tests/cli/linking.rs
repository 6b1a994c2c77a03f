//! However an answer has to be linked, its verdict is the same.

use crate::fixture::Fixture;
use crate::fixture::sources::right_after;

#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
const INSISTS_ON_THE_LAUNCHER: &str =
    "assert!(std::env::current_exe().unwrap().ends_with(\"launcher\"));";

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
fn an_ordinary_answer_is_run_by_the_launcher() {
    let dir = tempfile::tempdir().unwrap();
    let answer = dir.path().join("mine.rs");
    std::fs::write(&answer, right_after(INSISTS_ON_THE_LAUNCHER)).unwrap();
    let mut command = Fixture::shared().command(&["ex1", "--answer"]);
    crate::fixture::Ran::of(command.arg(answer).env_remove("RUSTFLAGS")).exits(0);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
fn a_facade_stands_for_the_checks_only_if_its_answer_is_theirs() {
    let generics = "checker/harness/src/common_generics.rs";
    let check_with = |interface: &str| {
        let course = Fixture::new();
        course.write(generics, "");
        course.write("exercises/first_wait/hidden/src/interface.rs", interface);
        course.write("mine.rs", right_after(INSISTS_ON_THE_LAUNCHER));
        let mut command = course.command(&["ex1", "--answer", "mine.rs"]);
        crate::fixture::Ran::of(command.env_remove("RUSTFLAGS"))
    };
    let theirs = "use support::*; pub type Answer = fn(Context, std::time::Duration) \
                  -> futures::future::BoxFuture<'static, Result<(), ContextError>>;";
    check_with(theirs).exits(0);
    check_with("pub struct Answer;")
        .exits(2)
        .says("cannot link the checks");
    check_with("pub use harness::Check as Answer;")
        .exits(2)
        .says("interface.rs may name only std");
}

#[test]
fn an_answer_may_need_code_that_the_checks_lack() {
    for statement in [
        "assert_eq!(geo_proto::Point::default().id, \"\"); \
         let _ = format!(\"{:?}\", geo_proto::Point::default());",
        "let nanos = delay.as_nanos(); assert!((nanos / (nanos / 7)) as f64 > 6f64.powf(1.01));",
    ] {
        (Fixture::shared().check(right_after(statement), &[])).exits(0);
    }
}

#[test]
fn an_answer_may_have_thread_and_task_locals() {
    for statement in [
        "thread_local!(static CALLS: std::cell::Cell<u8> = const { std::cell::Cell::new(0) }); \
         CALLS.set(CALLS.get() + 1); assert!(CALLS.get() > 0);",
        "tokio::task_local!(static DELAY: Duration); \
         let delay = DELAY.scope(delay, async { DELAY.get() }).await;",
    ] {
        (Fixture::shared().check(right_after(statement), &[])).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_function_that_exists_nowhere_is_named() {
    let calls = "unsafe extern \"C\" { safe fn exists_nowhere(); } exists_nowhere();";
    let ran = Fixture::shared().check(right_after(calls), &[]);
    ran.exits(1)
        .says("`exists_nowhere`, which no library defines");
}
