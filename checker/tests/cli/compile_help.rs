//! The help under rustc's message, against what rustc really says.

use crate::fixture::Fixture;
use crate::fixture::sources::{answer, right_after};

/// A statement that does not compile, and words of the help that it gets.
const CASES: &[(&str, &str)] = &[
    (
        "use anyhow::Context; use support::Context;",
        "For anyhow's `.context(…)`",
    ),
    (
        "use anyhow::Context; fn f(_: &Context) {}",
        "is anyhow's trait",
    ),
    (r#"Some(1).context("why");"#, "comes from anyhow's trait"),
    (
        "fn f(c: &std::task::Context) { c.done(); }",
        "the one that `poll` takes",
    ),
    ("ctx.with_timeout(delay).done().await;", "gives a pair"),
    ("wait(&ctx.with_cancel(), delay);", "gives a pair"),
    ("ctx.cancel();", "cannot cancel itself"),
    ("ctx.cancelled().await;", "`CancellationToken`'s name"),
    ("ctx.with_cancel().1.clone();", "Clone the context"),
    (
        "let (_, guard) = ctx.with_cancel(); drop(guard); guard.cancel();",
        "only borrows it",
    ),
    (
        "let (child, _guard) = ctx.with_cancel(); drop(child); child.err();",
        "`ctx.clone()`",
    ),
    (
        "let done = ctx.without_cancel().done(); done.await;",
        "borrows its context",
    ),
    (
        "let lock = std::sync::Mutex::new(0); let _held = lock.lock().unwrap();",
        "Take the lock",
    ),
    ("let _held = std::rc::Rc::new(0);", "Use `Arc` for `Rc`"),
    (
        "tokio::spawn(async move { ctx.done().await });",
        "cannot borrow",
    ),
    (
        "let mut done = ctx.done(); tokio::select! { _ = &mut done => {} }",
        "pin it first",
    ),
    (
        "ctx.with_deadline(std::time::Instant::now());",
        "follows the paused clock",
    ),
    (
        "struct Status; fn f() -> Result<(), Status> { Err(ContextError::Cancelled)? }",
        "the code is yours to choose",
    ),
    (
        "tokio::select! { _ = ctx.done().await => {} }",
        "leave out `.await`",
    ),
    (
        "tokio::select! { _ = tokio::time::sleep(delay).await => {} }",
        "leave out `.await`",
    ),
    (
        "struct Status; let _: Status = ContextError::Cancelled.into();",
        "yours to choose",
    ),
    (
        "async fn f() -> u8 { Some(1)? }",
        "need this return type as it is",
    ),
    (
        "tokio::time::timeout(delay, ctx.clone()).await;",
        "A context is a value",
    ),
    (
        "tokio::select! { _ = std::thread::sleep(delay) => {} }",
        "blocks the thread",
    ),
];

#[test]
fn an_error_that_a_macro_repeats_shows_once() {
    let ran = Fixture::shared().check(right_after("tokio::select! { _ = () => {} }"), &[]);
    assert_eq!(ran.stdout.matches("error[").count(), 1, "{}", ran.stdout);
    ran.never_says("Help:");
}

#[test]
fn each_common_error_gets_its_help() {
    let mut unhelped = String::new();
    for (statement, help) in CASES {
        let ran = Fixture::shared().check(right_after(statement), &[]);
        if !(ran.mentions("Help:") && ran.mentions(help)) {
            unhelped += &format!("no `{help}` in:\n{}\n", ran.stdout);
        }
    }
    assert!(unhelped.is_empty(), "{unhelped}");
}

#[test]
fn other_errors_get_none_and_only_the_first_few_show() {
    let ran = Fixture::shared().check(answer("a(); b(); c(); d(); 42"), &[]);
    ran.exits(1)
        .says("There are more errors")
        .never_says("Help:");
    assert_eq!(ran.stdout.matches("error[").count(), 3);
}
