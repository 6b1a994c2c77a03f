//! The contract, as what must happen in a script.

use std::time::Duration;

use support::FetchError;

use crate::Fetched;
use crate::script::{Part, Reply, Script};

/// The last attempt's `next` is a return.
pub type Plan = Vec<Attempt>;

#[derive(Clone)]
pub struct Attempt {
    pub reply: Reply,
    pub from: Duration,
    pub to: Duration,
    pub ending: Ending,
    /// The backoff that is due if it fails.
    pub wait: Duration,
    pub next: Event,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeds,
    Rejected,
    Fails,
    TimesOut(Part),
    BudgetEnds(Part),
    Cancelled(Part),
}

/// Something that the answer does, and when.
#[derive(Clone, PartialEq, Eq)]
pub enum Event {
    Attempts(Duration),
    Returns(Duration, Fetched),
}

impl Event {
    pub fn at(&self) -> Duration {
        match self {
            Self::Attempts(at) | Self::Returns(at, _) => *at,
        }
    }
}

impl Script {
    /// For a script that is not over before it begins, and has no ties.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::new();
        let mut from = Duration::ZERO;
        for (number, wait) in self.waits().enumerate() {
            let attempt = self.plan_attempt(self.reply_to(number), from, wait);
            let next = attempt.next.clone();
            plan.push(attempt);
            match next {
                Event::Attempts(at) => from = at,
                Event::Returns(..) => break,
            }
        }
        plan
    }

    fn plan_attempt(&self, reply: Reply, from: Duration, wait: Duration) -> Attempt {
        let (to, ending) = self.end_of(reply, from);
        let fails = |error| Event::Returns(to, Err(error));
        let retry_at = to.saturating_add(wait);
        let next = match (ending, self.cancel_at) {
            (Ending::Succeeds, _) => Event::Returns(to, Ok(self.body.clone())),
            (Ending::Rejected, _) => fails(FetchError::Rejected(reply.status)),
            (Ending::Cancelled(_), _) => fails(FetchError::Cancelled),
            _ if retry_at >= self.policy.budget => fails(FetchError::OutOfTime),
            (_, Some(at)) if at < retry_at => Event::Returns(at, Err(FetchError::Cancelled)),
            _ => Event::Attempts(retry_at),
        };
        Attempt {
            reply,
            from,
            to,
            ending,
            wait,
            next,
        }
    }

    fn end_of(&self, reply: Reply, from: Duration) -> (Duration, Ending) {
        let answered = from.saturating_add(reply.takes());
        let limit = from.saturating_add(self.policy.attempt_limit);
        let cancel = self.cancel_at.unwrap_or(Duration::MAX);
        let to = answered.min(limit).min(cancel).min(self.policy.budget);
        let part = if to - from < reply.head_takes {
            Part::Head
        } else {
            Part::Body
        };
        let ending = match to {
            _ if to == cancel => Ending::Cancelled(part),
            _ if to == self.policy.budget => Ending::BudgetEnds(part),
            _ if to == limit => Ending::TimesOut(part),
            _ if reply.is_permanent() => Ending::Rejected,
            _ if reply.is_success() => Ending::Succeeds,
            _ => Ending::Fails,
        };
        (to, ending)
    }
}
