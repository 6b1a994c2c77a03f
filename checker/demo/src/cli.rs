//! The program's roles and their options.

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{fmt, process};

use clap::{Parser, Subcommand};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;

use crate::{Answers, geo, lifeline, planner, serve, tour};

/// The longest time that an option or a header may name.
const LONGEST: Duration = Duration::from_hours(24);

/// The Route Planner, Geo and the nightly sync. With no command, it plays the tour.
#[derive(Parser)]
#[command(bin_name = "checker demo --")]
struct Cli {
    #[command(subcommand)]
    role: Option<Role>,
}

#[derive(Subcommand)]
enum Role {
    /// Run Geo and the Route Planner until Ctrl-C
    Serve(serve::Options),
    /// Run Geo alone
    Geo(geo::Options),
    /// Run the Route Planner and its sync alone
    Planner(planner::Options),
}

/// Plays the role that the command line names, and ends the process.
pub fn main(answers: Answers) -> ! {
    let role = Cli::parse().role;
    let log = tracing_subscriber::fmt().with_target(false);
    log.with_timer(Seconds(Instant::now()))
        .log_internal_errors(false)
        .init();
    lifeline::watch();

    let answers = answers.with_stand_ins();
    let runtime = tokio::runtime::Runtime::new().expect("a runtime");
    let went_well = runtime.block_on(async {
        match role {
            None => tour::play().await,
            Some(Role::Serve(options)) => serve::run(options).await,
            Some(Role::Geo(options)) => geo::run(answers, options).await.map(|()| true),
            Some(Role::Planner(options)) => planner::run(answers, options).await,
        }
    });
    // Dropping the runtime would wait for whatever an answer has left blocking.
    process::exit(match went_well {
        Ok(true) => 0,
        Ok(false) => 1,
        Err(error) => {
            eprintln!("error: {error:#}");
            2
        }
    })
}

/// Reads a whole number of milliseconds.
pub fn millis(text: &str) -> Result<Duration, String> {
    let duration = text.trim().parse().map(Duration::from_millis).ok();
    duration
        .filter(|duration| *duration <= LONGEST)
        .ok_or_else(|| {
            format!(
                "write a whole number of milliseconds, from 0 to {}",
                LONGEST.as_millis()
            )
        })
}

/// Starts each line of the log with the seconds since the process did, to the millisecond.
struct Seconds(Instant);

impl FormatTime for Seconds {
    fn format_time(&self, line: &mut Writer<'_>) -> fmt::Result {
        write!(line, "{:7.3}", self.0.elapsed().as_secs_f64())
    }
}

/// Prints a line. A reader that has left, as `head` does, is no reason to stop half way.
pub fn say(line: impl fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}
