//! Drops the answer's future at every await in turn, as any caller may.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;

use tokio::time::Instant;

use crate::{Call, Clock, Failure, Timeline, Verdict, settle};

/// An answer that polls has an await for every tick; past this many they teach nothing new.
const MOST_AWAITS: usize = 64;

static STEPS: Mutex<Vec<Taken>> = Mutex::new(Vec::new());

/// Something that the answer asked of a fake. Steps tell the student where the drop came.
pub struct Step(usize);

#[derive(Clone)]
struct Taken {
    name: String,
    from: Instant,
    to: Option<Instant>,
}

impl Step {
    /// `name` is a noun with its article, such as "the reservation".
    pub fn begin(name: impl Into<String>) -> Self {
        let mut steps = STEPS.lock().unwrap();
        steps.push(Taken {
            name: name.into(),
            from: Instant::now(),
            to: None,
        });
        Self(steps.len() - 1)
    }

    /// The step has taken effect. One that is dropped instead was cut short.
    pub fn end(self) {
        if let Some(step) = STEPS.lock().unwrap().get_mut(self.0) {
            step.to = Some(Instant::now());
        }
    }
}

/// Plays a scene once to its end, then again for each moment at which it can be dropped.
///
/// Each await has two: as it starts to wait, and once woken but not yet polled, when what it waited
/// for has happened and the answer does not know. `scene` builds fresh fakes and the answer's
/// future over them. `invariant` gets the fakes just after the drop, and may let time pass. A
/// future that has not returned by `limit` is swept up to there.
pub async fn drop_at_every_await<World, Fut>(
    limit: Duration,
    mut scene: impl AsyncFnMut() -> (World, Fut),
    mut invariant: impl AsyncFnMut(World) -> Verdict,
) -> Verdict
where
    Fut: Future + Send + 'static,
{
    let mut play = async |moment| {
        let (world, future) = scene().await;
        STEPS.lock().unwrap().clear();
        let clock = Clock::start();
        let mut call = Call::start(clock, run_until(moment, future)).await;
        let dropped = call.returned_by(limit).await?.and_then(|end| {
            Some(Dropped {
                clock,
                at: end.at,
                steps: end.value?,
            })
        });
        call.drop_now().await;
        Ok((world, dropped))
    };

    drop(play(usize::MAX).await?);
    let undisturbed = STEPS.lock().unwrap().clone();
    for moment in 0..2 * MOST_AWAITS {
        let (world, Some(dropped)) = play(moment).await? else {
            break;
        };
        settle().await;
        (invariant(world).await).map_err(|failure| dropped.explain(failure, &undisturbed))?;
    }
    Ok(())
}

/// Drops `future` at the given moment and returns the steps so far; `None` if it returns before.
async fn run_until(moment: usize, future: impl Future) -> Option<Vec<Taken>> {
    let mut future = pin!(future);
    let mut awaits = 0;
    poll_fn(|cx| {
        let steps = || Poll::Ready(Some(STEPS.lock().unwrap().clone()));
        if awaits > 0 && moment == 2 * awaits - 1 {
            return steps();
        }
        if future.as_mut().poll(cx).is_ready() {
            return Poll::Ready(None);
        }
        if moment == 2 * awaits {
            return steps();
        }
        awaits += 1;
        Poll::Pending
    })
    .await
}

struct Dropped {
    clock: Clock,
    at: Duration,
    steps: Vec<Taken>,
}

impl Dropped {
    fn explain(&self, failure: Failure, undisturbed: &[Taken]) -> Failure {
        let mut timeline = Timeline::new();
        // The last few steps are enough to find the place.
        for step in &self.steps[self.steps.len().saturating_sub(4)..] {
            let label = step.name.strip_prefix("the ").unwrap_or(&step.name);
            let from = self.clock.time_of(step.from);
            timeline = match step.to {
                Some(to) => timeline.span(label, from, self.clock.time_of(to), "done"),
                None => timeline.span(label, from, self.at, "under way"),
            };
        }
        failure
            .when(format!(
                "Your future was dropped {}.",
                self.place(undisturbed)
            ))
            .with_timeline(timeline.row("your future", self.at, "dropped"))
    }

    fn place(&self, undisturbed: &[Taken]) -> String {
        let last = |done: bool| self.steps.iter().rfind(|step| step.to.is_some() == done);
        let next = undisturbed.get(self.steps.len());
        let coming = match (last(false), next) {
            (Some(step), _) => Some(format!("during {}", step.name)),
            (None, Some(step)) => Some(format!("before {}", step.name)),
            (None, None) => None,
        };
        match (last(true), coming) {
            (Some(done), Some(coming)) => format!("after {} and {coming}", done.name),
            (Some(done), None) => format!("after {}", done.name),
            (None, Some(coming)) => coming,
            (None, None) => "while it waited".to_owned(),
        }
    }
}
