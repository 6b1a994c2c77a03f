//! The command line.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::course::Course;
use crate::{commands, trouble};

const EXIT_STATUSES: &str = "Exit status: 0 all passed; 1 an answer failed, did not compile or is \
                             not\nstarted; 2 the checker could not do its job.";

static OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Checks your answers, and names the mistake. Alone, shows your progress.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: CheckArgs,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct CheckArgs {
    /// The exercise to check, as ex3, 3 or its name; or `all`
    pub exercise: Option<String>,
    /// Check the reference solution, not your file
    #[arg(long, requires = "exercise")]
    pub solution: bool,
    /// Check this .rs file or src folder, not your file
    #[arg(
        long,
        value_name = "PATH",
        requires = "exercise",
        conflicts_with = "solution"
    )]
    pub answer: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct Options {
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Varies the ids and durations that the checks use
    #[arg(long, global = true, default_value_t = 1)]
    pub seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// One document, for programs
    Json,
    /// JUnit XML, for exN, all and verify
    Junit,
    /// Annotations and a summary in GitHub Actions, for the same
    Github,
}

#[derive(Subcommand)]
enum Command {
    /// Check an exercise each time that you save it
    Watch {
        /// Stay on this exercise; without it, follow the one that you save
        exercise: Option<String>,
    },
    /// Get one more hint for the mistake that you are making now
    Hint {
        /// Without it, the exercise that you last edited
        exercise: Option<String>,
    },
    /// Compare your answer with the reference, once it passes
    Solution(commands::solution::SolutionArgs),
    /// Start an exercise again; your work goes to a backup first
    Reset(commands::reset::ResetArgs),
    /// Run the whole service on your answers, and play a tour
    Demo(commands::demo::DemoArgs),
    /// Prove the course: right answers pass, wrong ones name their mistake
    Verify {
        /// Only this exercise
        exercise: Option<String>,
    },
    /// Break each reference in small ways, and list what the checks miss
    Mutate(commands::mutate::MutateArgs),
    /// Put your answers into one zip to hand in
    Pack(commands::pack::PackArgs),
    /// Grade a class into a gradebook, feedback and a class page
    Grade(commands::grade::GradeArgs),
    /// Write the student edition, or a Gradescope autograder
    Export(commands::export::ExportArgs),
    /// Grade the submission in a Gradescope container
    #[command(hide = true)]
    Autograde { folder: PathBuf },
}

impl Command {
    fn ensure_prints(&self, format: Format) -> Result<()> {
        match self {
            Self::Verify { .. } => {}
            Self::Mutate(_) | Self::Grade(_) => ensure!(
                matches!(format, Format::Text | Format::Json),
                "this command prints text or JSON. Leave out --format, or give it `json`."
            ),
            _ => ensure!(
                format == Format::Text,
                "this command prints only text. Leave out --format."
            ),
        }
        Ok(())
    }
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success,
    Failure,
}

impl Exit {
    pub fn success_if(all_passed: bool) -> Self {
        if all_passed {
            Self::Success
        } else {
            Self::Failure
        }
    }
}

pub fn main() -> ExitCode {
    crate::confine::launch_if_asked();
    match dispatch(Cli::parse()) {
        Ok(Exit::Success) => ExitCode::SUCCESS,
        Ok(Exit::Failure) => ExitCode::from(1),
        Err(error) => {
            anstream::eprint!("{}", trouble::describe(&error));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: Cli) -> Result<Exit> {
    let course = Course::find(&env::current_dir()?)?;
    let Some(command) = cli.command else {
        return commands::check::run(&course, &cli.check, cli.options);
    };
    if let Some(exercise) = cli.check.exercise {
        bail!("put `{exercise}` after the command, not before it");
    }
    command.ensure_prints(cli.options.format)?;
    let seed = cli.options.seed;
    match command {
        Command::Watch { exercise } => commands::watch::run(&course, exercise.as_deref(), seed),
        Command::Hint { exercise } => commands::hint::run(&course, exercise.as_deref(), seed),
        Command::Solution(args) => commands::solution::run(&course, &args, seed),
        Command::Reset(args) => commands::reset::run(&course, &args),
        Command::Verify { exercise } => {
            commands::verify::run(&course, exercise.as_deref(), cli.options)
        }
        Command::Mutate(args) => commands::mutate::run(&course, &args, cli.options),
        Command::Demo(args) => commands::demo::run(&course, &args, seed),
        Command::Pack(args) => commands::pack::run(&course, args),
        Command::Grade(args) => commands::grade::run(&course, &args, cli.options),
        Command::Export(args) => commands::export::run(&course, args, seed),
        Command::Autograde { folder } => commands::autograde::run(&course, &folder),
    }
}

/// The words that can stand where an exercise does, to suggest for a typo.
pub fn command_names() -> Vec<String> {
    let cli = Cli::command();
    let shown = cli.get_subcommands().filter(|it| !it.is_hide_set());
    let names = shown.map(|command| command.get_name());
    names.chain(["all"]).map(str::to_owned).collect()
}

/// A command line for the user to type, spelled the way they started this one.
pub fn command_line(arguments: &str) -> String {
    if env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME")) {
        format!("cargo run -p checker -- {arguments}")
    } else {
        format!("checker {arguments}")
    }
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::Write::write_all(&mut anstream::stdout(), text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            OUTPUT_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written.context("cannot write the output"),
    }
}

/// Whether [`print`] has found that its reader has left.
pub fn is_output_closed() -> bool {
    OUTPUT_CLOSED.load(Ordering::Relaxed)
}
