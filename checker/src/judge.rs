//! From an answer to its report: the one way that every command goes.

use std::sync::OnceLock;
use std::{env, thread};

use anyhow::Result;

use crate::answer::{Answer, Unreadable};
use crate::catalogue::Catalogue;
use crate::compile::{CompileError, Compiler, Linking, Program, Toolkit, Workbench};
use crate::course::Course;
use crate::exercise::Exercise;
use crate::report::Report;
use crate::run::{self, DidNotStart, Interrupt};

/// Judges any number of answers to one exercise, from any number of threads.
pub struct Judge<'a> {
    course: &'a Course,
    pub exercise: &'a Exercise,
    catalogue: OnceLock<Catalogue>,
    pub toolkit: Toolkit,
    pub interrupt: Interrupt,
}

impl<'a> Judge<'a> {
    /// Builds the exercise's checks, unless that is done.
    pub fn new(course: &'a Course, exercise: &'a Exercise) -> Result<Self> {
        Ok(Self {
            course,
            exercise,
            catalogue: OnceLock::new(),
            toolkit: Toolkit::of(course, exercise)?,
            interrupt: Interrupt::default(),
        })
    }

    pub fn catalogue(&self) -> Result<&Catalogue> {
        if let Some(catalogue) = self.catalogue.get() {
            return Ok(catalogue);
        }
        let catalogue = Catalogue::of(self.exercise)?;
        Ok(self.catalogue.get_or_init(|| catalogue))
    }

    /// A wrong answer is a report. An error means that the checker could not do its job.
    pub fn judge(&self, answer: &Answer, seed: u64) -> Result<Report> {
        self.judge_on(&Workbench::take(self.course, self.exercise)?, answer, seed)
    }

    pub fn judge_on(&self, bench: &Workbench, answer: &Answer, seed: u64) -> Result<Report> {
        let compiled = thread::scope(|scope| {
            // Parsed while rustc works. If that fails, it fails again where it is needed.
            scope.spawn(|| self.catalogue());
            self.compile(bench, answer)
        });
        match compiled? {
            Ok(program) => self.run(bench, answer, &program, seed),
            Err(report) => Ok(*report),
        }
    }

    /// The answer's program, or the report of why there is none.
    pub fn compile(
        &self,
        bench: &Workbench,
        answer: &Answer,
    ) -> Result<Result<Program, Box<Report>>> {
        self.compile_with(Linking::Quick, bench, answer)
    }

    fn compile_with(
        &self,
        linking: Linking,
        bench: &Workbench,
        answer: &Answer,
    ) -> Result<Result<Program, Box<Report>>> {
        let exercise = self.exercise;
        let not_compiled = |error| Box::new(Report::not_compiled(exercise, answer, error));
        let source = match answer.read()? {
            Ok(source) => source,
            Err(Unreadable::Absent(why)) => {
                return Ok(Err(Box::new(Report::absent(exercise, answer, why))));
            }
            Err(Unreadable::Unfit(why)) => return Ok(Err(not_compiled(CompileError::plain(why)))),
        };
        let toolkit = &self.toolkit;
        let compiler = Compiler {
            exercise,
            toolkit,
            bench,
            linking,
        };
        Ok(compiler.compile(answer, &source)?.map_err(not_compiled))
    }

    pub fn run(
        &self,
        bench: &Workbench,
        answer: &Answer,
        program: &Program,
        seed: u64,
    ) -> Result<Report> {
        let loader_path = env::join_paths(&program.loader_path)?;
        let launch = || {
            let mut command = bench.command(&program.executable);
            if !loader_path.is_empty() {
                command.env("LD_LIBRARY_PATH", &loader_path);
            }
            command
        };
        match run::all_checks(&launch, seed, &self.interrupt) {
            Err(error) if program.may_lack_symbols && error.is::<DidNotStart>() => {
                match self.compile_with(Linking::Full, bench, answer)? {
                    Ok(program) => self.run(bench, answer, &program, seed),
                    Err(report) => Ok(*report),
                }
            }
            runs => Report::of_runs(self.exercise, answer, self.catalogue()?, program, runs?),
        }
    }
}
