//! One matrix: what is set up, and what was seen.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures::FutureExt;
use harness::threads::{self, BusyPool, Whose};
use harness::{Call, Clock, TaskCount, Verdict, ms, random, settle};
use support::Place;
use tokio::sync::watch::Ref;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use crate::map::{Controls, FakeMap, Lead, Log};
use crate::{Answer, Measuring, Outcome};

pub const STOP_AT: Duration = ms(30);
/// Longer than an answer that gives up on its thread would wait for it.
pub const LONG: Duration = Duration::from_secs(600).saturating_sub(STOP_AT);
/// The clock pauses this long before a slow distance ends, so that an early return shows as early.
const LAST_STRETCH: Duration = Duration::from_secs(300);

/// How many real milliseconds are allowed for a second thread to show up, and for an answer to act
/// on the end of the first. No event says that neither will. Too few can only miss a mistake.
const GATHERING: u32 = 15;
const REACTING: u32 = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Cancel,
    Drop,
    CancelThenDrop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    BeforeTheCall,
    /// While other work has every thread of the blocking pool.
    Queued,
    /// During the distance with this index, which then takes this much longer.
    During(usize, Duration),
}

#[derive(Clone)]
pub struct Scene {
    pub stops: Vec<Place>,
    pub stop: Option<(Stop, When)>,
    pub panics_at: Option<usize>,
    /// One distance ends while those of other threads are held: by a panic, if nothing stops it.
    pub staggered: bool,
}

impl Scene {
    pub fn with_stops(count: u32) -> Self {
        let place = |index| Place {
            id: format!("depot-{index}"),
            latitude: 55.0 + f64::from(index) / 16.0,
            longitude: 37.0 + random::number(0..1000) as f64 / 1000.0,
        };
        Self {
            stops: (0..count).map(place).collect(),
            stop: None,
            panics_at: None,
            staggered: false,
        }
    }

    /// With so many pairs left that looking once a row differs from not looking.
    pub fn stopped(stop: Stop, when: When) -> Self {
        Self {
            stop: Some((stop, when)),
            ..Self::with_stops(9)
        }
    }

    /// With few enough pairs that each can have a thread of the pool.
    pub fn staggered(stop: Option<Stop>) -> Self {
        Self {
            stop: stop.map(|stop| (stop, When::During(0, LONG))),
            staggered: true,
            ..Self::with_stops(3)
        }
    }

    pub async fn prepare(&self, answer: Answer) -> (Seen, Measuring) {
        let controls = Arc::new(Controls {
            hold_from: match self.stop {
                Some((_, When::During(index, _))) => index,
                _ => 0,
            },
            panics_at: self.panics_at,
            lead: (self.staggered).then(|| Lead::new(&self.stops[0], self.stop.is_none())),
            ..Controls::default()
        });
        let seen = Seen {
            scene: self.clone(),
            tasks: TaskCount::now().await,
            controls: controls.clone(),
            caller: CancellationToken::new(),
            cancelled: false,
            dropped: false,
            overlapped: false,
            returned: None,
        };
        let (map, caller) = (Arc::new(FakeMap(controls)), seen.caller.clone());
        (
            seen,
            (answer.distance_matrix)(map, self.stops.clone(), caller),
        )
    }

    /// Plays the scene, and holds it to the contract.
    pub async fn check(&self, answer: Answer) -> Verdict {
        let (mut seen, measuring) = self.prepare(answer).await;
        let busy = match self.stop {
            Some((_, When::BeforeTheCall | When::Queued)) => Some(BusyPool::begin().await),
            _ => None,
        };
        if let Some((_, When::BeforeTheCall)) = self.stop {
            seen.cancel();
            seen.controls.log.send_modify(|log| log.stopped = true);
        }
        let watched = watch(measuring, seen.controls.clone());
        let mut call = Some(Call::start(Clock::start(), watched).await);
        match self.stop {
            _ if self.staggered => seen.stagger(&mut call).await,
            Some((stop, When::Queued)) => seen.stop(stop, &mut call).await,
            Some((stop, When::During(index, rest))) if seen.reaches(index).await => {
                seen.pass(STOP_AT).await;
                seen.stop(stop, &mut call).await;
                if rest > LAST_STRETCH {
                    seen.pass(rest - LAST_STRETCH).await;
                }
                seen.pass(rest.min(LAST_STRETCH)).await;
            }
            _ => {}
        }
        drop(busy);
        seen.run_out().await;
        if let Some(call) = &mut call {
            seen.returned = call.returned_by(Duration::ZERO).await?.map(|end| end.value);
        }
        seen.judge()?;
        seen.tasks.ensure_none_leaked("the work was over").await
    }
}

/// What the call gave, and how things stood in the very poll in which it did.
pub struct Return {
    pub outcome: thread::Result<Outcome>,
    pub at: Duration,
    pub distances_done: usize,
    pub unloaded: bool,
}

async fn watch(measuring: Measuring, controls: Arc<Controls>) -> Return {
    let outcome = AssertUnwindSafe(measuring).catch_unwind().await;
    controls.log.send_modify(|log| log.returned = true);
    let log = controls.log.borrow();
    Return {
        outcome,
        at: log.now,
        distances_done: log.distances.len() - log.running,
        unloaded: log.unloaded,
    }
}

pub struct Seen {
    pub scene: Scene,
    pub tasks: TaskCount,
    pub controls: Arc<Controls>,
    pub caller: CancellationToken,
    pub cancelled: bool,
    pub dropped: bool,
    /// A staggered scene found several distances under way at once.
    pub overlapped: bool,
    pub returned: Option<Return>,
}

impl Seen {
    pub fn log(&self) -> Ref<'_, Log> {
        self.controls.log.borrow()
    }

    /// Whether a thread comes to be held in the distance with this index.
    async fn reaches(&self, index: usize) -> bool {
        let held = |log: &Log| log.distances.len() > index;
        self.until(|log| held(log) || log.is_winding_up()).await;
        let log = self.log();
        held(&log) && !log.is_winding_up()
    }

    /// Shows whether an answer takes the end of one thread for the end of all.
    async fn stagger(&mut self, call: &mut Option<Call<Return>>) {
        if !self.reaches(0).await {
            return;
        }
        self.linger(GATHERING, |log| log.running > 1).await;
        self.pass(STOP_AT).await;
        let overlapped = self.log().running > 1;
        self.overlapped = overlapped;
        if let Some((stop, _)) = self.scene.stop {
            self.stop(stop, call).await;
        }
        self.controls.release_the_lead();
        self.linger(REACTING, Log::is_winding_up).await;
        self.pass(LONG).await;
    }

    /// Counts in sleeps, so that a busy machine stretches the wait.
    async fn linger(&self, sleeps: u32, until: fn(&Log) -> bool) {
        for _ in 0..sleeps {
            if until(&self.log()) {
                return;
            }
            let _ = spawn_blocking(|| thread::sleep(ms(1))).await;
        }
    }

    /// A thread of the pool stops the clock from moving by itself.
    async fn pass(&self, time: Duration) {
        self.controls.log.send_modify(|log| log.now += time);
        tokio::time::advance(time).await;
        settle().await;
    }

    fn cancel(&mut self) {
        self.cancelled = true;
        self.caller.cancel();
    }

    async fn stop(&mut self, stop: Stop, call: &mut Option<Call<Return>>) {
        if self.log().returned {
            return;
        }
        if stop != Stop::Drop {
            self.cancel();
            settle().await;
        }
        if let Some(call) = call.take_if(|call| stop != Stop::Cancel && !call.has_ended()) {
            self.dropped = true;
            call.drop_now().await;
        }
        // Only now, so that an answer has had its chance to pass the news on.
        self.controls.log.send_modify(|log| log.stopped = true);
    }

    /// Opens the gates in turn, and waits until nothing more can happen.
    pub async fn run_out(&self) {
        let over = |log: &Log| log.abandoned && (log.returned || self.dropped);
        self.controls.release_the_lead();
        self.controls.distance_gate.open();
        self.until(|log| over(log) || !log.unloads.is_empty()).await;
        settle().await;
        self.controls.unload_gate.open();
        self.until(over).await;
        settle().await;
    }

    async fn until(&self, condition: impl Fn(&Log) -> bool) {
        let mut log = self.controls.log.subscribe();
        // Before the first distance, nothing shows where the answer does its work.
        let own_thread_possible = || {
            let log = self.log();
            log.distances
                .last()
                .is_none_or(|last| last.thread == Whose::Own)
        };
        threads::wait_for(log.wait_for(condition), own_thread_possible).await;
    }
}

impl Drop for Seen {
    fn drop(&mut self) {
        self.controls.release_the_lead();
        self.controls.distance_gate.open();
        self.controls.unload_gate.open();
    }
}
