//! One fan-out: what is set up, and what was seen.

use std::num::NonZeroUsize;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures::FutureExt;
use harness::{
    Call, Failure, Returned, TaskCount, Timeline, Verdict, ms, random, show, take_panic,
};
use support::lookup::LookupError;
use tokio_util::sync::CancellationToken;

use crate::geo::{End, FakeGeo, Lookup};
use crate::mistakes::PANIC_ESCAPES;
use crate::{Answer, Fanout, Outcome};

/// How many lookups a timeline shows.
const ROWS: usize = 5;

#[derive(Clone)]
pub struct Scene {
    pub ids: Vec<String>,
    pub limit: usize,
    script: Vec<(Duration, End)>,
    /// Zero is before the call.
    pub cancel_at: Option<Duration>,
}

impl Scene {
    /// One id for each of `lengths`: how long the lookups take, in a unit that varies.
    pub fn new(limit: usize, lengths: &[u32]) -> Self {
        let unit = random::millis(2..5) * 10;
        let first = random::number(1000..9000);
        // Neither rising nor falling, so that sorting by id shows.
        let id = |index: usize| format!("depot-{}", first + (index as u64 * 37 + 60) % 101);
        let found = |length: &u32| (unit * *length, End::Found);
        Self {
            ids: (0..lengths.len()).map(id).collect(),
            limit,
            script: lengths.iter().map(found).collect(),
            cancel_at: None,
        }
    }

    /// Lookup number `index`, counted from zero as they begin, ends that way.
    pub fn with(mut self, index: usize, end: End) -> Self {
        self.script[index].1 = end;
        self
    }

    /// The caller cancels just after lookup `index`, one of the first to begin, has ended.
    pub fn cancelled_after(mut self, index: usize) -> Self {
        self.cancel_at = Some(self.script[index].0 + random::millis(1..10));
        self
    }

    /// Longer than the lookups take one after another.
    pub fn patience(&self) -> Duration {
        self.script.iter().map(|step| step.0).sum::<Duration>() + ms(500)
    }

    pub async fn prepare(&self, answer: Answer) -> (Seen, Fanout) {
        let seen = Seen {
            scene: self.clone(),
            tasks: TaskCount::now().await,
            geo: Arc::new(FakeGeo::new(self.script.clone())),
            caller: CancellationToken::new(),
            caller_cancelled: None,
            returned: None,
            at_return: Vec::new(),
            _call: None,
        };
        let limit = NonZeroUsize::new(self.limit).expect("every scene has a slot");
        let (geo, caller) = (seen.geo.clone(), seen.caller.clone());
        (
            seen,
            (answer.look_up_all)(geo, self.ids.clone(), limit, caller),
        )
    }

    pub async fn play(&self, answer: Answer) -> Verdict<Seen> {
        let (mut seen, fanout) = self.prepare(answer).await;
        if self.cancel_at == Some(Duration::ZERO) {
            seen.cancel();
        }
        let (geo, clock) = (seen.geo.clone(), seen.geo.clock);
        // Looks in the very poll that returns, before any aborted task gets its turn to end.
        let watched = AssertUnwindSafe(fanout).catch_unwind();
        let mut call = Call::start(clock, watched.map(move |end| (end, geo.lookups()))).await;
        let first_act = self.cancel_at.unwrap_or_default();
        let mut end = call.returned_by(first_act).await?;
        if end.is_none() {
            if !first_act.is_zero() {
                seen.cancel();
            }
            end = call.returned_by(self.patience()).await?;
        }
        if let Some(Returned { value, at }) = end {
            let (Ok(value), at_return) = value else {
                return Err(seen.explain_panic());
            };
            seen.returned = Some(Returned { value, at });
            seen.at_return = at_return;
            clock.play_until(self.patience()).await;
        }
        seen._call = Some(call);
        Ok(seen)
    }
}

pub struct Seen {
    pub scene: Scene,
    pub tasks: TaskCount,
    pub geo: Arc<FakeGeo>,
    pub caller: CancellationToken,
    /// When the scene cancelled `caller`, if it got that far.
    pub caller_cancelled: Option<Duration>,
    pub returned: Option<Returned<Outcome>>,
    pub at_return: Vec<Lookup>,
    /// Kept, since dropping a call that hangs would end its lookups for it.
    _call: Option<Call<(thread::Result<Outcome>, Vec<Lookup>)>>,
}

/// The first thing that should have stopped the fan-out.
pub struct Stop {
    pub at: Duration,
    pub error: LookupError,
    /// A sentence that says what happened.
    pub story: String,
}

impl Seen {
    fn cancel(&mut self) {
        self.caller_cancelled = Some(self.geo.clock.now());
        self.caller.cancel();
    }

    pub fn stop(&self) -> Option<Stop> {
        let stop = |at, error, what: String| Stop {
            at,
            error,
            story: format!("{what} at {}.", show(at)),
        };
        let cancelled = (self.caller_cancelled)
            .map(|at| stop(at, LookupError::Cancelled, "The caller cancelled".into()));
        let lookups = self.geo.lookups().into_iter().zip(1..);
        let failures = lookups.filter_map(|(lookup, number)| {
            let (at, error, verb) = match lookup.end? {
                (at, End::Failed) => (at, LookupError::Failed(lookup.id), "failed"),
                (at, End::Panicked) => (at, LookupError::Panicked, "panicked"),
                _ => return None,
            };
            Some(stop(at, error, format!("Lookup {number} {verb}")))
        });
        failures.chain(cancelled).min_by_key(|stop| stop.at)
    }

    fn explain_panic(&self) -> Failure {
        match self.stop() {
            Some(stop) if stop.error == LookupError::Panicked => {
                let failure = take_panic().unwrap_or(Failure::unexplained("So did your call."));
                failure.because(PANIC_ESCAPES).when(stop.story)
            }
            // The runner reports the panic itself.
            _ => Failure::unexplained("Your call panicked."),
        }
    }

    /// Shows the first lookups, any that `matters` among them, and the call.
    pub fn timeline(&self, matters: impl Fn(&Lookup) -> bool) -> Timeline {
        let mut lookups = self.numbered_lookups();
        let telling = |lookup: &Lookup| {
            matters(lookup) || matches!(lookup.end, Some((_, End::Failed | End::Panicked)))
        };
        lookups.sort_by_key(|(lookup, _)| !telling(lookup));
        lookups.truncate(ROWS);
        lookups.sort_by_key(|(_, number)| *number);
        self.timeline_of(lookups)
    }

    /// Shows the first lookup over the limit, and the latest of those that were running beside it.
    pub fn crowd(&self) -> Timeline {
        let mut lookups = self.numbered_lookups();
        let over = lookups
            .iter()
            .position(|(one, _)| one.at_once > self.scene.limit);
        if let Some(index) = over {
            let at = lookups[index].0.from;
            lookups.truncate(index + 1);
            lookups.retain(|(one, _)| one.end.is_none_or(|(end, _)| end >= at));
        }
        self.timeline_of(lookups.split_off(lookups.len().saturating_sub(ROWS)))
    }

    fn numbered_lookups(&self) -> Vec<(Lookup, usize)> {
        self.geo.lookups().into_iter().zip(1..).collect()
    }

    fn timeline_of(&self, lookups: Vec<(Lookup, usize)>) -> Timeline {
        let mut timeline = Timeline::new();
        if let Some(at) = self.caller_cancelled {
            timeline = timeline.row("caller", at, "cancels");
        }
        for (lookup, number) in lookups {
            let note = match lookup.end.map(|end| end.1) {
                Some(End::Found) => "found",
                Some(End::Failed) => "fails",
                Some(End::Panicked) => "panics",
                Some(End::Cancelled) => "cancelled",
                Some(End::Dropped) => "dropped",
                None => "still running",
            };
            let to = lookup.end.map(|end| end.0);
            timeline = timeline.span(&format!("lookup {number}"), lookup.from, to, note);
        }
        match &self.returned {
            Some(end) => timeline.row("your call", end.at, "returns"),
            None => timeline.row("your call", None, "still waiting"),
        }
    }
}
