//! One check of the student's answer, in the background. Dropping it interrupts it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use anyhow::{Result, anyhow};

use super::Event;
use crate::course::Course;
use crate::exercise::Exercise;
use crate::judge::Judge;
use crate::progress::Progress;
use crate::report::Report;
use crate::run::Interrupt;

pub struct Run {
    interrupt: Interrupt,
    verdict: Receiver<Result<Report>>,
}

impl Run {
    pub fn start(course: &Course, exercise: &Exercise, seed: u64, events: Sender<Event>) -> Self {
        let (send, verdict) = mpsc::channel();
        let run = Self {
            interrupt: Interrupt::default(),
            verdict,
        };
        let (course, exercise) = (course.clone(), exercise.clone());
        let interrupt = run.interrupt.clone();
        thread::spawn(move || {
            // Building the checks is not interrupted, since the next run needs them too.
            let verdict = Judge::new(&course, &exercise).and_then(|mut judge| {
                interrupt.check()?;
                judge.interrupt = interrupt;
                Progress::of(&course, &exercise).check(&judge, seed)
            });
            if send.send(verdict).is_ok() {
                let _ = events.send(Event::RunEnded);
            }
        });
        run
    }

    /// `None` while it is still running.
    pub fn verdict(&self) -> Option<Result<Report>> {
        match self.verdict.try_recv() {
            Ok(verdict) => Some(verdict),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(anyhow!("the checker panicked"))),
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
