//! Contexts in deep chains and across threads.

use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use support::ContextError::Cancelled;
use support::{CancelGuard, Context};

const DEPTH: usize = 20_000;
/// A recursion over `DEPTH` contexts cannot fit in this.
const SMALL_STACK: usize = 128 * 1024;

fn chain_below(top: &Context, depth: usize) -> (Context, Vec<CancelGuard>) {
    let mut leaf = top.clone();
    let mut guards = Vec::new();
    for level in 0..depth {
        let (child, guard) = leaf.with_value(level).with_cancel();
        leaf = child;
        guards.push(guard);
    }
    (leaf, guards)
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    let builder = thread::Builder::new().stack_size(SMALL_STACK);
    builder.spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_deep_chain_is_searched_cancelled_and_dropped_without_recursion() {
    on_a_small_stack(|| {
        let (top, guard) = Context::background().with_value("trace").with_cancel();
        let (leaf, guards) = chain_below(&top, DEPTH);
        assert_eq!(leaf.value(), Some(&"trace"));
        assert_eq!(leaf.err(), None);
        guard.cancel();
        assert_eq!(leaf.err(), Some(Cancelled));
        assert!(format!("{leaf:?}").contains("Cancelled"));
        drop((top, guard, guards));
        drop(leaf);
    });
}

#[test]
fn a_deep_live_chain_drops_its_values() {
    on_a_small_stack(|| {
        let (witness, guard) = Context::background().with_cancel();
        let top = Context::background().with_value(guard);
        let leaf = (0..DEPTH).fold(top, |above, level| match level % 100 {
            0 => above.without_cancel(),
            _ => above.with_value(level),
        });
        assert_eq!(witness.err(), None);
        drop(leaf);
        assert_eq!(witness.err(), Some(Cancelled));
    });
}

#[test]
fn no_thread_sees_an_ended_parent_above_a_live_child() {
    for _ in 0..40 {
        let (top, guard) = Context::background().with_cancel();
        // Many children keep the cancelling thread busy, which widens any gap.
        let children: Vec<Context> = (0..2000).map(|number| top.with_value(number)).collect();
        let detached = top.without_cancel().with_value(0);
        let start = Barrier::new(2);
        thread::scope(|scope| {
            scope.spawn(|| {
                start.wait();
                guard.cancel();
            });
            start.wait();
            while top.err().is_none() {
                std::hint::spin_loop();
            }
            assert_eq!(detached.err(), None);
            assert!(children.iter().all(|child| child.err() == Some(Cancelled)));
        });
    }
}

#[test]
fn a_child_made_while_its_parent_is_cancelled_ends_too() {
    for _ in 0..100 {
        let (top, guard) = Context::background().with_cancel();
        let start = Barrier::new(2);
        let (leaf, _guards) = thread::scope(|scope| {
            scope.spawn(|| {
                start.wait();
                guard.cancel();
            });
            start.wait();
            chain_below(&top, 50)
        });
        assert_eq!(leaf.err(), Some(Cancelled));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn waiters_agree_when_a_cancellation_races_the_deadline() {
    for round in 0..200 {
        let (ctx, guard) = Context::background().with_timeout(Duration::from_micros(round));
        let waiters = [ctx.clone(), ctx.clone(), ctx.clone()]
            .map(|ctx| tokio::spawn(async move { ctx.done().await }));
        tokio::spawn(async move { drop(guard) });
        for waiter in waiters {
            assert_eq!(Some(waiter.await.unwrap()), ctx.err());
        }
    }
}
