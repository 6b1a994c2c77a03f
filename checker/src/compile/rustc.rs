//! One call of rustc, and the JSON that it writes.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

/// An answer takes under a second. Only runaway macros and constants come near this.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_OUTPUT: u64 = 4 * 1024 * 1024;
/// How rustc begins the line that names a file it has made, if given `--json=artifacts`.
const ARTIFACT: &[u8] = br#"{"$message_type":"artifact""#;

pub struct Compiled {
    pub succeeded: bool,
    pub timed_out: bool,
    pub messages: Vec<Message>,
    /// Lines that are not JSON, such as those of a crash.
    pub other_output: String,
}

#[derive(Deserialize)]
pub struct Message {
    pub message: String,
    pub level: String,
    pub code: Option<Code>,
    pub spans: Vec<Span>,
    pub children: Vec<Message>,
    pub rendered: Option<String>,
}

#[derive(Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    pub line_start: u32,
    pub is_primary: bool,
    pub label: Option<String>,
    pub expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
pub struct Expansion {
    pub span: Span,
}

pub fn extern_flag(name: &str, library: &Path) -> [OsString; 2] {
    ["--extern".into(), joined(&format!("{name}="), library)]
}

pub fn joined(prefix: &str, path: &Path) -> OsString {
    let mut flag = OsString::from(prefix);
    flag.push(path);
    flag
}

/// Runs `command`, which must ask for JSON errors, with `input` on its standard input.
///
/// If it asks for artifacts too, this returns at the first, without waiting for rustc to clear up.
/// Object files are announced only once all are written.
pub fn run(mut command: Command, input: &str) -> Result<Compiled> {
    let mut child = (command.stdin(Stdio::piped()).stdout(Stdio::null()))
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let stderr = child.stderr.take().expect("piped above");
    let (send, finished) = mpsc::channel();
    thread::spawn(move || {
        let mut lines = BufReader::new(stderr.take(MOST_OUTPUT)).split(b'\n');
        let mut is_made = false;
        let before_artifact = |line: &Vec<u8>| {
            is_made = line.starts_with(ARTIFACT);
            !is_made
        };
        let output = lines.by_ref().map_while(Result::ok);
        let output: Vec<_> = output.take_while(before_artifact).collect();
        let _ = send.send((output, is_made));
        // A closed pipe would make rustc panic.
        lines.for_each(drop);
    });
    // If rustc ends before it has read this, its own output says why.
    let _ = (child.stdin.take().expect("piped above")).write_all(input.as_bytes());

    let heard = finished.recv_timeout(TIME_LIMIT);
    let timed_out = heard.is_err();
    if timed_out {
        child.kill()?;
    }
    let (output, is_made) = heard.unwrap_or_default();
    let mut compiled = Compiled {
        succeeded: is_made || child.wait()?.success(),
        timed_out,
        messages: Vec::new(),
        other_output: String::new(),
    };
    if is_made {
        thread::spawn(move || child.wait());
    }
    for line in output {
        match serde_json::from_slice(&line) {
            Ok(message) => compiled.messages.push(message),
            Err(_) => (compiled.other_output).extend([&*String::from_utf8_lossy(&line), "\n"]),
        }
    }
    Ok(compiled)
}

impl Compiled {
    /// All that rustc said, as it wrote it.
    pub fn rendered(&self) -> String {
        let messages = self.messages.iter();
        let messages = messages.filter_map(|message| message.rendered.as_deref());
        messages.chain([&*self.other_output]).collect()
    }
}

impl Message {
    /// Its spans and those of its notes, each followed by the macro calls that it came from.
    pub fn all_spans(&self) -> impl Iterator<Item = &Span> {
        let of_notes = self.children.iter().flat_map(|child| &child.spans);
        self.spans
            .iter()
            .chain(of_notes)
            .flat_map(Span::with_callers)
    }
}

impl Span {
    fn with_callers(&self) -> impl Iterator<Item = &Span> {
        std::iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }
}
