//! The tour: six scenes on real processes.
//!
//! Each step waits for a line of a log, so a busy machine changes only the figures.

mod deploy;
mod lookups;

use std::ffi::OsStr;

use anyhow::Result;
use tempfile::TempDir;

use crate::answers::unfinished;
use crate::cli::say;
use crate::{Line, Process, lifeline};

/// Says whether every scene did what it should.
pub async fn play() -> Result<bool> {
    let stop_request = lifeline::stop_request()?;
    let played = tokio::select! {
        () = stop_request => return Ok(false),
        played = scenes() => played,
    };
    match &played {
        Ok(true) => say("\nAll six scenes did what they should."),
        Ok(false) => {}
        Err(error) => say(format!(
            "   FAILED: {error:#}\n\nThe checks of ex1 to ex5 name the cause."
        )),
    }
    Ok(played.unwrap_or(false))
}

async fn scenes() -> Result<bool> {
    let mut stage = Stage::set().await?;
    say("1. A plain lookup");
    lookups::plain(&mut stage).await?;
    say("\n2. The parent's deadline wins");
    lookups::parent_wins(&mut stage).await?;
    say("\n3. The local limit wins");
    lookups::limit_wins(&mut stage).await?;
    say("\n4. The client hangs up");
    lookups::hang_up(&mut stage).await?;

    let needed = unfinished(&["ex3", "ex4"]);
    if !needed.is_empty() {
        say(format!(
            "\nThe last two scenes, a deploy during a sync, need {}.",
            needed.join(" and ")
        ));
        return Ok(false);
    }
    say("\n5. SIGTERM during a sync");
    let old = deploy::stop_in_mid_batch(&stage).await?;
    say("\n6. The next start resumes from the checkpoint");
    deploy::resume(&stage, &old).await?;
    if !unfinished(&["ex5"]).is_empty() {
        say("\nA stand-in took the place of ex5.");
        return Ok(false);
    }
    Ok(true)
}

/// One Geo for the whole tour. Each scene starts a planner with the limits that it needs.
struct Stage {
    geo: Process,
    geo_url: String,
    scratch: TempDir,
}

impl Stage {
    async fn set() -> Result<Self> {
        let mut geo = Process::of_role("geo", ["--port", "0"])?;
        Ok(Self {
            geo_url: geo.url().await?,
            geo,
            scratch: tempfile::tempdir()?,
        })
    }

    /// A planner and its address.
    async fn planner(&self, database: &str, options: &[&str]) -> Result<(Process, String)> {
        let database = self.scratch.path().join(database);
        let arguments = options
            .iter()
            .copied()
            .chain(["--geo", &self.geo_url, "--database"]);
        let mut planner = Process::of_role(
            "planner",
            arguments.map(OsStr::new).chain([database.as_os_str()]),
        )?;
        let url = planner.url().await?;
        Ok((planner, url))
    }
}

/// A row of a table with one column for each of two processes.
fn side_by_side(label: &str, [left, right]: [impl AsRef<str>; 2]) {
    say(format!(
        "   {label:<18}{:<18}{}",
        left.as_ref(),
        right.as_ref()
    ));
}

fn in_ms(line: &Line, field: &str) -> String {
    line.number(field)
        .map_or("none".to_owned(), |number| format!("{number} ms"))
}
