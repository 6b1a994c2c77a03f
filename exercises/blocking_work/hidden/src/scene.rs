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
use tokio_util::sync::CancellationToken;

use crate::map::{Controls, FakeMap, Log};
use crate::{Answer, Measuring, Outcome};

pub const STOP_AT: Duration = ms(30);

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
        }
    }

    /// With so many pairs left that looking once a row differs from not looking.
    pub fn stopped(stop: Stop, when: When) -> Self {
        Self {
            stop: Some((stop, when)),
            ..Self::with_stops(9)
        }
    }

    pub async fn prepare(&self, answer: Answer) -> (Seen, Measuring) {
        let controls = Arc::new(Controls {
            hold_from: match self.stop {
                Some((_, When::During(index, _))) => index,
                _ => 0,
            },
            panics_at: self.panics_at,
            ..Controls::default()
        });
        let seen = Seen {
            scene: self.clone(),
            tasks: TaskCount::now().await,
            controls: controls.clone(),
            caller: CancellationToken::new(),
            cancelled: false,
            dropped: false,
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
            Some((stop, When::Queued)) => seen.stop(stop, &mut call).await,
            Some((stop, When::During(index, rest))) if seen.reaches(index).await => {
                seen.pass(STOP_AT).await;
                seen.stop(stop, &mut call).await;
                seen.pass(rest).await;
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
    pub returned: Option<Return>,
}

impl Seen {
    pub fn log(&self) -> Ref<'_, Log> {
        self.controls.log.borrow()
    }

    /// Whether a thread comes to be held in the distance with this index.
    async fn reaches(&self, index: usize) -> bool {
        let held = |log: &Log| log.distances.len() > index;
        let over = |log: &Log| log.returned || !log.unloads.is_empty();
        self.until(|log| held(log) || over(log)).await;
        let log = self.log();
        held(&log) && !over(&log)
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
        self.controls.distance_gate.open();
        self.controls.unload_gate.open();
    }
}
