//! What the lesson and the checks take for granted about tokio.

use std::sync::mpsc;
use std::time::Duration;

use futures::FutureExt;
use tokio::runtime::Builder;
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, block_in_place, coop, spawn_blocking};
use tokio_util::sync::CancellationToken;

/// A closure that has started, and runs until the sender is dropped.
async fn started() -> (JoinHandle<&'static str>, mpsc::Sender<()>) {
    let ((began, begun), (release, released)) = (oneshot::channel(), mpsc::channel());
    let handle = spawn_blocking(move || {
        began.send(()).unwrap();
        let _ = released.recv();
        "finished"
    });
    begun.await.unwrap();
    (handle, release)
}

#[tokio::test]
async fn abort_does_nothing_to_a_closure_that_has_started() {
    let (handle, release) = started().await;
    handle.abort();
    drop(release);
    assert_eq!(handle.await.unwrap(), "finished");
}

#[test]
fn a_closure_that_is_aborted_in_the_queue_drops_what_it_took_and_runs_no_line() {
    let runtime = Builder::new_current_thread()
        .max_blocking_threads(1)
        .build();
    runtime.unwrap().block_on(async {
        let (_other, release) = started().await;
        let (taken, made_inside) = (CancellationToken::new(), CancellationToken::new());
        let (guard, token) = (taken.clone().drop_guard(), made_inside.clone());
        let queued = spawn_blocking(move || drop((guard, token.drop_guard())));
        queued.abort();
        drop(release);
        assert!(queued.await.unwrap_err().is_cancelled());
        assert!(taken.is_cancelled() && !made_inside.is_cancelled());
    });
}

#[test]
fn closures_get_a_thread_in_the_order_in_which_they_came() {
    let runtime = Builder::new_current_thread()
        .max_blocking_threads(1)
        .build();
    runtime.unwrap().block_on(async {
        let ((_other, release), (ran, order)) = (started().await, mpsc::channel());
        for (number, ran) in vec![ran; 50].into_iter().enumerate() {
            spawn_blocking(move || ran.send(number));
        }
        drop(release);
        assert!(order.iter().eq(0..50));
    });
}

#[tokio::test]
async fn select_yields_once_the_budget_is_spent_though_a_branch_is_ready() {
    while coop::has_budget_remaining() {
        coop::consume_budget().await;
    }
    let select = async {
        tokio::select! { () = async {} => () }
    };
    assert_eq!(select.now_or_never(), None);
}

#[test]
fn dropping_a_runtime_waits_for_a_closure_that_has_started() {
    let runtime = Builder::new_current_thread().build().unwrap();
    let (handle, release) = runtime.block_on(started());
    // The runtime drops its tasks first, and so lets the closure go only as it shuts down.
    runtime.spawn(async move { drop(release) });
    drop(runtime);
    assert_eq!(handle.now_or_never().unwrap().unwrap(), "finished");
}

#[tokio::test(start_paused = true)]
async fn the_paused_clock_waits_for_the_blocking_pool() {
    let handle = spawn_blocking(|| std::thread::sleep(Duration::from_millis(5)));
    tokio::time::sleep(Duration::from_millis(1)).await;
    assert!(handle.is_finished());
}

#[tokio::test]
#[should_panic = "block_in_place"]
async fn block_in_place_panics_on_a_runtime_with_one_thread() {
    block_in_place(|| ());
}
