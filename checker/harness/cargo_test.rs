//! Every exercise's `hidden` test target: `cargo test -p NAME --test hidden` asks the checker.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let status = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--package", "checker", "--"])
        .arg(env!("CARGO_PKG_NAME"))
        .status()?;
    Ok(if status.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
