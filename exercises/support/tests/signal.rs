//! `Signal`, with real signals. They reach the whole process, so this file holds one test.
#![cfg(unix)]

use futures::FutureExt;
use support::Signal;

fn raise(signal: libc::c_int) {
    // SAFETY: no pointers, and the signal has a handler.
    assert_eq!(unsafe { libc::raise(signal) }, 0);
}

#[tokio::test]
async fn each_hears_its_own_signal_once_from_the_moment_it_is_made() {
    let mut terminate = Signal::terminate().unwrap();
    let mut interrupt = Signal::interrupt().unwrap();

    raise(libc::SIGTERM);
    terminate.recv().await;
    assert_eq!(interrupt.recv().now_or_never(), None);

    raise(libc::SIGINT);
    interrupt.recv().await;
    assert_eq!(terminate.recv().now_or_never(), None);

    let mut late = Signal::terminate().unwrap();
    assert_eq!(late.recv().now_or_never(), None);
}
