//! The contract, judged on what a scene showed. Each rule takes the earlier ones for granted.

use std::time::Duration;

use harness::{Failure, Verdict, ensure, logs, show};
use support::booking::BookingError;

use crate::Outcome;
use crate::mistakes::*;
use crate::scene::Seen;
use crate::store::{Asked, End, Op};

impl Seen {
    pub fn judge(&self) -> Verdict {
        self.leaves_the_service_alone()?;
        self.takes_the_steps_in_order()?;
        self.keeps_a_seat_that_is_wanted()?;
        match self.store.find(Op::Charge) {
            Some(charge) if self.stopped_at().is_none_or(|stop| charge.from <= stop) => {
                self.finishes_the_sale(charge)?
            }
            _ => self.gives_up()?,
        }
        self.replies()?;
        self.releases_an_unsold_seat()?;
        self.is_tracked()
    }

    pub fn logs_the_failure(&self) -> Verdict {
        // A caller that was still there as the sale failed could have heard of it.
        let unheard = self.ending().map(|(_, at)| at) > self.dropped_at;
        ensure!(
            !unheard || logs::take().iter().any(|entry| entry.is_alarm()),
            FAILURE_NOT_LOGGED,
            "The charge had begun and the sale did not finish, yet nothing was logged at WARN or \
             above."
        );
        Ok(())
    }

    /// When the caller left or the shutdown began.
    fn stopped_at(&self) -> Option<Duration> {
        self.dropped_at.or(self.shut_down_at)
    }

    fn leaves_the_service_alone(&self) -> Verdict {
        let cancelled = self.shutdown.is_cancelled() && self.shut_down_at.is_none();
        ensure!(
            !cancelled,
            ENDS_THE_SERVICE,
            "Your code cancelled `shutdown`."
        );
        ensure!(
            !self.tracker_closed,
            ENDS_THE_SERVICE,
            "Your code closed `tracker`."
        );
        Ok(())
    }

    fn takes_the_steps_in_order(&self) -> Verdict {
        let (asked, scene) = (self.store.asked(), &self.store.scene);
        for (index, step) in asked.iter().enumerate() {
            let before = asked[..index].last();
            let unfinished =
                before.filter(|one| one.ended_as(End::Done).is_none_or(|end| end > step.from));
            let fault = if asked[..index].iter().any(|other| other.op == step.op) {
                "was started a second time".to_owned()
            } else if step.op != Op::ALL[index] {
                format!("began where {} was due", Op::ALL[index])
            } else if let Some(before) = unfinished {
                format!("began though {} had not succeeded", before.op)
            } else if step.id != scene.id {
                format!("was for {:?}, not {:?}", step.id, scene.id)
            } else if let Some(fare) = step.fare.filter(|fare| *fare != scene.fare) {
                format!("was for {fare:?}, but the quote was {:?}", scene.fare)
            } else {
                continue;
            };
            let message = format!("The {} {fault}.", step.op.noun());
            return Err(Failure::new(WRONG_STEPS, message).at(step.line, "this call"));
        }
        Ok(())
    }

    fn keeps_a_seat_that_is_wanted(&self) -> Verdict {
        let asked = self.store.asked();
        let Some(release) = self.store.releases().first().copied() else {
            return Ok(());
        };
        // Only a sale can be harmed: an answer that went on to none is judged by other rules.
        let charged_later = asked[release.after_steps..]
            .iter()
            .any(|one| one.op >= Op::Charge);
        let went_on = |step: &Asked| step.op >= Op::Charge && step.runs_past(release.at);
        let unprovoked = self.stopped_at().is_none_or(|stop| release.at < stop);
        let at = show(release.at);
        let (mistake, message) = if release.sold {
            let message = format!("The commit was done, and at {at} the sold seat was released.");
            match self.dropped_at {
                // Only a release that comes with the drop is the handler's doing.
                Some(dropped) if dropped == release.at => (GUARD_LEFT_IN_HANDLER, message),
                _ => (GUARD_NEVER_DISARMED, message),
            }
        } else if charged_later || asked.iter().any(went_on) {
            let returned = self
                .returned
                .as_ref()
                .is_some_and(|end| end.at == release.at);
            let mistake = match (unprovoked, returned) {
                // The reply tells why the handler left.
                (_, true) => return Ok(()),
                (true, false) => GUARD_DROPPED_EARLY,
                (false, false) => GUARD_LEFT_IN_HANDLER,
            };
            let message =
                format!("The seat was released at {at}, and the sale went on without it.");
            (mistake, message)
        } else {
            return Ok(());
        };
        Err(Failure::new(mistake, message).at(release.line, "released here"))
    }

    /// The instant by which a booking that was stopped before its charge must be over.
    fn gives_up_by(&self) -> Option<Duration> {
        let stop = self.stopped_at()?;
        // A reservation that is under way may get its reply, unless the stop came before the call.
        let before_the_call = self.shut_down_at == Some(Duration::ZERO);
        let reservation = self.store.find(Op::Reserve).filter(|_| !before_the_call);
        let reply = reservation.and_then(|step| step.end);
        Some(reply.map_or(stop, |(at, _)| at.max(stop)))
    }

    fn gives_up(&self) -> Verdict {
        let (Some(due), asked) = (self.gives_up_by(), self.store.asked()) else {
            return Ok(());
        };
        let late = |step: &&Asked| step.op >= Op::Charge || step.runs_past(due);
        let Some(step) = asked.iter().find(late) else {
            return Ok(());
        };
        let mistake = match self.dropped_at {
            Some(_) => EVERYTHING_SHIELDED,
            None => CANCELLATION_IGNORED,
        };
        let charged = match self.store.find(Op::Charge) {
            Some(_) => ", and the customer was charged",
            None => "",
        };
        let message = format!("No charge had begun, yet {} went on{charged}.", step.op);
        Err(Failure::new(mistake, message).at(step.line, "nothing stops this"))
    }

    fn finishes_the_sale(&self, charge: Asked) -> Verdict {
        let last = self.store.find(Op::Commit).unwrap_or(charge);
        let limit = self.store.scene.limit;
        let due = charge.from.saturating_add(limit);
        let budget = format!(
            "The charge began at {}, with a `finish_limit` of {}.",
            show(charge.from),
            show(limit)
        );
        if last.runs_past(due) {
            let (mistake, what) = match last.end {
                None => (FINISH_UNBOUNDED, "was never given up".to_owned()),
                Some((at, End::CutShort)) => (WRONG_BUDGET, format!("ran until {}", show(at))),
                Some((at, _)) => (WRONG_BUDGET, format!("was let finish, at {}", show(at))),
            };
            let message = format!("{budget} Yet {} {what}.", last.op);
            return Err(Failure::new(mistake, message).at(last.line, "this outlasts the limit"));
        }
        let Some((at, end)) = last.end.filter(|(at, _)| *at < due) else {
            return Ok(());
        };
        let what = match (last.op, end) {
            (_, End::Failed) | (Op::Commit, End::Done) => return Ok(()),
            (_, End::Done) => "the commit never began".to_owned(),
            (Op::Charge, End::CutShort) => format!("it was cut short at {}", show(at)),
            (op, End::CutShort) => format!("{op} was cut short at {}", show(at)),
        };
        let seat = match self.store.releases().is_empty() {
            true => "stayed held",
            false => "was released",
        };
        let split = format!("The charge had been sent, but {what}, and the seat {seat}.");
        let shut_down = self.shut_down_at.is_some_and(|shutdown| shutdown <= at);
        let failure = if self.reply() == Some(&Err(BookingError::TimedOut)) {
            Failure::new(WRONG_BUDGET, format!("{budget} Yet {what}."))
        } else if self.dropped_at == Some(at) {
            Failure::new(WRITES_SPLIT, split)
        } else if shut_down {
            Failure::new(FINISH_ON_DEAD_TOKEN, split)
        } else if self.dropped_at.is_some() {
            Failure::new(WRITES_SPLIT, split)
        } else if end == End::Done {
            Failure::new(WRONG_STEPS, split)
        } else {
            Failure::unexplained(split)
        };
        Err(failure.at(last.line, "the sale got this far"))
    }

    fn reply(&self) -> Option<&Outcome> {
        self.returned.as_ref().map(|end| &end.value)
    }

    /// How the booking ended and when, going by what the store saw.
    fn ending(&self) -> Option<(Outcome, Duration)> {
        let scene = &self.store.scene;
        if let Some(at) = self.store.sold_at() {
            Some((Ok(scene.fare), at))
        } else if let Some((op, at)) = self.failed() {
            Some((Err(op.error()), at))
        } else if let Some(charge) = self.store.find(Op::Charge) {
            Some((Err(BookingError::TimedOut), charge.from + scene.limit))
        } else {
            Some((Err(BookingError::ShuttingDown), self.gives_up_by()?))
        }
    }

    fn replies(&self) -> Verdict {
        if self.dropped_at.is_some() {
            return Ok(());
        }
        let Some(end) = &self.returned else {
            return Err(Failure::new(NEVER_RETURNS, "Your call never returned."));
        };
        let got = format!("your call returned `{:?}` at {}", end.value, show(end.at));
        let Some((expected, due)) = self.ending() else {
            let mistake = match end.value {
                Err(BookingError::TimedOut) => WRONG_BUDGET,
                Err(_) => WRONG_REPLY,
                Ok(_) => WRONG_STEPS,
            };
            return Err(Failure::new(
                mistake,
                format!("No charge had begun, yet {got}."),
            ));
        };
        // With a task that sees a reservation out, the reply need not wait for it.
        let at_the_shutdown = self.shut_down_at == Some(end.at);
        let gave_up = expected == Err(BookingError::ShuttingDown);
        if end.value == expected && (end.at == due || gave_up && at_the_shutdown) {
            return Ok(());
        }
        let message = format!("Expected `{expected:?}` at {}, but {got}.", show(due));
        let mistake = match end.value {
            Err(BookingError::ShuttingDown) if at_the_shutdown => FINISH_ON_DEAD_TOKEN,
            Err(BookingError::TimedOut) if end.at != due => WRONG_BUDGET,
            _ => WRONG_REPLY,
        };
        Err(Failure::new(mistake, message))
    }

    fn releases_an_unsold_seat(&self) -> Verdict {
        let asked = self.store.asked();
        let (Some(last), Some((Err(_), due))) = (asked.last(), self.ending()) else {
            return Ok(());
        };
        if let Some(release) = self.store.releases().first() {
            if release.at <= due {
                return Ok(());
            }
            let (due, at) = (show(due), show(release.at));
            let message = format!("The booking was over at {due}, but its seat was held to {at}.");
            return Err(Failure::unexplained(message).at(release.line, "released here"));
        }
        let message = "The seat stayed held: it was neither committed nor released.";
        if let Some(line) = self.store.released_too_soon.get() {
            let failure = Failure::new(GUARD_DROPPED_EARLY, message);
            return Err(failure.at(*line, "this ran before the reservation, and not after"));
        }
        let mistake = match (last.op, self.dropped_at) {
            // The quote was in, so the drop ended a sale that was just about to begin.
            (Op::Quote, Some(_)) if last.ended_as(End::Done).is_some() => WRITES_SPLIT,
            (Op::Reserve, Some(_)) => GUARD_ARMED_LATE,
            (_, Some(_)) => CLEANUP_AFTER_AWAIT,
            (_, None) => ERROR_LEAVES_SEAT_HELD,
        };
        Err(Failure::new(mistake, message).at(last.line, "the booking ended at this await"))
    }

    fn is_tracked(&self) -> Verdict {
        let (Some(drained), asked) = (self.drained_at, self.store.asked()) else {
            return Ok(());
        };
        let Some(step) = asked.iter().find(|step| step.runs_past(drained)) else {
            return Ok(());
        };
        let message = format!(
            "`tracker.wait()` returned at {}, before {} had ended. A service that was shutting \
             down would have exited there.",
            show(drained),
            step.op
        );
        Err(Failure::new(FINISH_UNTRACKED, message)
            .at(step.line, "the tracker does not know of this"))
    }
}
