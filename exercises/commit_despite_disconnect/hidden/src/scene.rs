//! One booking: what is set up, and what was seen.

use std::sync::Arc;
use std::time::Duration;

use harness::{
    BoxFuture, Call, Failure, Returned, TaskCount, Timeline, Verdict, drop_at_every_await, logs,
    ms, random, show,
};
use support::booking::{BookingId, Fare};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::store::{End, FakeStore, Op};
use crate::{Answer, Outcome};

/// Longer than any scene that is dropped, unless a step hangs.
const PATIENCE: Duration = ms(3000);
pub const FOR_EVER: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy)]
pub struct Scene {
    pub id: BookingId,
    pub fare: Fare,
    takes: [Duration; 4],
    pub fails: Option<Op>,
    pub limit: Duration,
    /// Zero is before the call.
    pub shutdown_at: Option<Duration>,
}

impl Scene {
    /// Every step works. The quote alone takes longer than the limit, which does not cover it.
    pub fn healthy() -> Self {
        let takes = [2..5, 40..50, 6..9, 3..6].map(|tens| random::millis(tens) * 10);
        Self {
            id: BookingId(random::number(1000..10_000)),
            fare: Fare(random::number(500..5000)),
            takes,
            fails: None,
            limit: random::millis(20..30) * 10,
            shutdown_at: None,
        }
    }

    pub fn takes(&self, op: Op) -> Duration {
        self.takes[op as usize]
    }

    pub fn taking(mut self, op: Op, time: Duration) -> Self {
        self.takes[op as usize] = time;
        self
    }

    pub fn failing(mut self, op: Op) -> Self {
        self.fails = Some(op);
        self
    }

    pub fn limited_to(mut self, limit: Duration) -> Self {
        self.limit = limit;
        self
    }

    pub fn shutdown_during(mut self, op: Op) -> Self {
        let begins: Duration = self.takes[..op as usize].iter().sum();
        self.shutdown_at = Some(begins + random::millis(11..20));
        self
    }

    async fn prepare(self, answer: Answer) -> (Seen, BoxFuture<'static, Outcome>) {
        logs::take();
        let seen = Seen {
            tasks: TaskCount::now().await,
            store: Arc::new(FakeStore::new(self)),
            shutdown: CancellationToken::new(),
            tracker: TaskTracker::new(),
            shut_down_at: None,
            returned: None,
            dropped_at: None,
            drained_at: None,
            tracker_closed: false,
        };
        let (shutdown, tracker) = (seen.shutdown.clone(), seen.tracker.clone());
        let booking = answer((seen.store.clone(), shutdown, tracker, self.limit), self.id);
        (seen, booking)
    }

    /// Plays the scene with a caller that stays, and holds it to the contract.
    pub async fn check(self, answer: Answer) -> Verdict {
        let (mut seen, booking) = self.prepare(answer).await;
        let clock = seen.store.clock;
        // Another booking's work, which this one must not wait for.
        let _other = seen.tracker.token();
        if self.shutdown_at == Some(Duration::ZERO) {
            seen.shut_down();
        }
        let mut call = Call::start(clock, booking).await;
        if let Some(at) = self.shutdown_at.filter(|at| !at.is_zero()) {
            seen.returned = call.returned_by(at).await?;
            if seen.returned.is_none() {
                seen.shut_down();
            }
        }
        let slow_steps = (self.takes.iter()).filter(|takes| (PATIENCE..FOR_EVER).contains(takes));
        let until = PATIENCE + slow_steps.sum();
        if seen.returned.is_none() {
            seen.returned = call.returned_by(until).await?;
        }
        seen.tracker_closed = seen.tracker.is_closed();
        clock.play_until(until).await;
        (seen.judge()).map_err(|failure| seen.in_scene(failure.with_timeline(seen.timeline())))?;
        seen.tasks.ensure_none_leaked("the booking was over").await
    }

    /// Drops the booking at every moment at which the last step begun is among `steps`, and holds
    /// what follows to the contract and to `also`.
    pub async fn check_drops(
        self,
        answer: Answer,
        steps: &[Op],
        also: fn(&Seen) -> Verdict,
    ) -> Verdict {
        // What is wrong even with a caller is not the drop's doing.
        self.check(answer).await?;
        let aftermath = async |mut seen: Seen| {
            let last = seen
                .store
                .asked()
                .last()
                .map_or(Op::Reserve, |last| last.op);
            seen.watch_the_aftermath().await?;
            if !steps.contains(&last) {
                return Ok(());
            }
            (seen.judge().and_then(|()| also(&seen))).map_err(|failure| {
                seen.in_scene(failure.with_timeline(seen.with_seat(Timeline::new())))
            })?;
            seen.tasks.ensure_none_leaked("the booking was over").await
        };
        drop_at_every_await(PATIENCE, async || self.prepare(answer).await, aftermath).await
    }
}

pub struct Seen {
    tasks: TaskCount,
    pub store: Arc<FakeStore>,
    pub shutdown: CancellationToken,
    tracker: TaskTracker,
    pub shut_down_at: Option<Duration>,
    pub returned: Option<Returned<Outcome>>,
    pub dropped_at: Option<Duration>,
    /// When a service that began to wait for its tracker at the drop would have exited.
    pub drained_at: Option<Duration>,
    pub tracker_closed: bool,
}

impl Seen {
    fn shut_down(&mut self) {
        self.shut_down_at = Some(self.store.clock.now());
        self.shutdown.cancel();
    }

    async fn watch_the_aftermath(&mut self) -> Verdict {
        let clock = self.store.clock;
        self.dropped_at = Some(clock.now());
        self.tracker_closed = !self.tracker.close();
        let tracker = self.tracker.clone();
        let mut drain = Call::start(clock, async move { tracker.wait().await }).await;
        if let Some(at) = self.store.scene.shutdown_at.filter(|at| *at >= clock.now()) {
            clock.play_until(at).await;
            self.shut_down();
        }
        self.drained_at = drain.returned_by(PATIENCE).await?.map(|end| end.at);
        clock.play_until(PATIENCE).await;
        Ok(())
    }

    /// Puts what was unusual about the scene before the message.
    fn in_scene(&self, failure: Failure) -> Failure {
        let failed = self
            .failed()
            .map(|(op, at)| format!("The {} failed at {}.", op.noun(), show(at)));
        let shutdown = (self.shut_down_at).map(|at| format!("A shutdown began at {}.", show(at)));
        let timed_out =
            (self.timed_out_at()).map(|at| format!("`finish_limit` passed at {}.", show(at)));
        (failed.into_iter().chain(timed_out).chain(shutdown)).fold(failure, Failure::when)
    }

    /// When the limit cut the sale short, if it did.
    fn timed_out_at(&self) -> Option<Duration> {
        let due = (self.store.find(Op::Charge)?.from).saturating_add(self.store.scene.limit);
        let cut_at = self.store.asked().last()?.ended_as(End::CutShort);
        cut_at.filter(|at| *at == due)
    }

    pub fn failed(&self) -> Option<(Op, Duration)> {
        let mut asked = self.store.asked().into_iter();
        asked.find_map(|step| Some((step.op, step.ended_as(End::Failed)?)))
    }

    fn timeline(&self) -> Timeline {
        let mut timeline = Timeline::new();
        for step in self.store.asked().into_iter().take(6) {
            let note = match step.end.map(|end| end.1) {
                Some(End::Done) => "done",
                Some(End::Failed) => "fails",
                Some(End::CutShort) => "cut short",
                None => "still under way",
            };
            timeline = timeline.span(step.op.noun(), step.from, step.end.map(|end| end.0), note);
        }
        self.with_seat(match &self.returned {
            Some(end) => timeline.row("your call", end.at, "returns"),
            None => timeline.row("your call", None, "still waiting"),
        })
    }

    /// Adds the service's shutdown, and what became of the seat.
    fn with_seat(&self, mut timeline: Timeline) -> Timeline {
        if let Some(at) = self.shut_down_at {
            timeline = timeline.row("service", at, "begins to shut down");
        }
        let Some(reservation) = self.store.find(Op::Reserve) else {
            return timeline;
        };
        let (to, note) = match (self.store.releases().first(), self.store.sold_at()) {
            (Some(release), _) => (Some(release.at), "released"),
            (None, Some(at)) => (Some(at), "sold"),
            (None, None) => (None, "still held"),
        };
        timeline.span("seat", reservation.from, to, note)
    }
}
