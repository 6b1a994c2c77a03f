//! For answers that work on real threads, which do not follow the paused clock.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::ms;

pub(crate) const RUNTIME_THREAD: &str = "check";
pub(crate) const POOL_THREAD: &str = "check-pool";
/// The most threads that a check's blocking pool has: few, so that [`BusyPool`] is quick.
pub(crate) const POOL_SIZE: usize = 16;

/// How many milliseconds a thread that the clock cannot see is waited for, and how many once the
/// answer has been stuck that way. They are counted in sleeps, so a busy machine stretches them.
const PATIENT: u32 = 3000;
const IMPATIENT: u32 = 20;

/// Who owns a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// It runs the check and every task.
    Runtime,
    /// It runs `spawn_blocking` closures, and the clock stands still while it does.
    Pool,
    /// The answer started it, and the clock knows nothing of it.
    Own,
}

impl Whose {
    pub fn this_thread() -> Self {
        match thread::current().name() {
            Some(RUNTIME_THREAD) => Self::Runtime,
            Some(POOL_THREAD) => Self::Pool,
            _ => Self::Own,
        }
    }
}

/// Waits for `event`, and gives up once nothing is left that could bring it about.
///
/// That takes no real time, unless `own_thread_possible` says that the answer may have a thread
/// which the clock cannot see.
pub async fn wait_for(event: impl Future, own_thread_possible: impl Fn() -> bool) {
    static STUCK_BEFORE: AtomicBool = AtomicBool::new(false);
    let mut event = pin!(event);
    let ticks = if STUCK_BEFORE.load(Relaxed) {
        IMPATIENT
    } else {
        PATIENT
    };
    for _ in 0..ticks {
        // This expires only when every task waits and the pool is idle.
        let happened = timeout(Duration::from_secs(1), &mut event).await.is_ok();
        if happened || !own_thread_possible() {
            return;
        }
        let _ = spawn_blocking(|| thread::sleep(ms(1))).await;
    }
    STUCK_BEFORE.store(true, Relaxed);
}

/// Keeps every thread of the blocking pool busy while it lives, so that new closures queue.
pub struct BusyPool(Arc<OnceLock<()>>);

impl BusyPool {
    pub async fn begin() -> Self {
        let (busy, started) = (Self(Arc::default()), Arc::new(Semaphore::new(0)));
        for _ in 0..POOL_SIZE {
            let (over, started) = (busy.0.clone(), started.clone());
            spawn_blocking(move || {
                started.add_permits(1);
                over.wait();
            });
        }
        let _ = started.acquire_many(POOL_SIZE as u32).await;
        busy
    }
}

impl Drop for BusyPool {
    fn drop(&mut self) {
        self.0.get_or_init(|| ());
    }
}
