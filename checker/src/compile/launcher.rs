//! Runs an answer without the usual link, a fifth of a verdict's time.
//!
//! That link starts four programs and reads every symbol of the checks. Instead, the answer's object
//! files become a shared library whose symbols are left unresolved, and a launcher that was linked
//! once takes its `main` from there. The loader then looks up only the symbols in use.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::rustc::{self, Compiled, extern_flag, joined};

/// The launcher finds it by this name on the loader's path.
const LIBRARY: &str = "libanswer.so";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launcher {
    pub executable: PathBuf,
    linker: PathBuf,
}

impl Launcher {
    /// Makes one in `dir` for the shared library `checks`, with the toolchain's own linker.
    ///
    /// `None` where that has not been tried, and for a toolchain whose linker cannot do it.
    pub fn build(
        rustc: impl Fn() -> Command,
        std_dir: &Path,
        checks: &Path,
        dir: &Path,
    ) -> Result<Option<Self>> {
        let launcher = Self {
            executable: dir.join("launcher"),
            linker: std_dir.with_file_name("bin").join("rust-lld"),
        };
        if !cfg!(target_arch = "x86_64") || !launcher.linker.is_file() {
            return Ok(None);
        }
        let placeholder = dir.join("placeholder");
        let compiled = launcher.compile(rustc(), "fn main() {}", &placeholder)?;
        if !compiled.succeeded {
            return Ok(None);
        }

        let mut command = rustc();
        command.arg(joined("-Lnative=", &placeholder));
        // As a crate, the checks come before the C library, one of whose functions they replace.
        command.args(extern_flag("checks", checks));
        // The launcher calls none of these itself, so the linker would leave them out.
        let needed: [OsString; 4] = [
            "-Wl,--no-as-needed".into(),
            format!("-l:{LIBRARY}").into(),
            checks.into(),
            "-lm".into(),
        ];
        command.args(needed.map(|flag| joined("-Clink-arg=", flag.as_ref())));
        command.arg("-o").arg(&launcher.executable).arg("-");
        let linked = rustc::run(command, "#![no_main] extern crate checks;")?;
        ensure!(
            linked.succeeded,
            "cannot link the launcher:\n{}",
            linked.rendered()
        );
        Ok(Some(launcher))
    }

    /// Has `rustc` compile the program in `source` for the launcher, into `dir`, which it empties.
    ///
    /// Code that cannot be in a shared library, such as a `thread_local!`, fails with no error.
    pub fn compile(&self, mut rustc: Command, source: &str, dir: &Path) -> Result<Compiled> {
        if dir.exists() {
            fs::remove_dir_all(dir)?;
        }
        fs::create_dir(dir)?;
        // Unless a number is given, `--emit=obj` leaves all code generation to one core.
        rustc.args(["--emit=obj", "-Ccodegen-units=4", "--out-dir"]);
        rustc.arg(dir).args(["--json=artifacts", "-"]);
        let linker = self.start_linker(dir)?;
        let compiled = rustc::run(rustc, source);
        // Also after an error: with no files to link, the linker ends.
        let linked = link_all(linker, dir);
        let mut compiled = compiled?;
        compiled.succeeded &= linked?;
        Ok(compiled)
    }

    /// The linker takes longer to start than to link, so it starts early and waits for its files.
    fn start_linker(&self, dir: &Path) -> Result<Child> {
        let mut linker = Command::new(&self.linker);
        linker.args(["-flavor", "gnu", "--threads=1", "-shared", "-Bsymbolic"]);
        linker.args(["--eh-frame-hdr", "--gc-sections", "-znow", "-znoexecstack"]);
        // Without `-m`, lld reads its list of files twice, and the second time the pipe is empty.
        linker.args(["-m", "elf_x86_64", "-o", LIBRARY, "@/dev/stdin"]);
        linker.current_dir(dir);
        linker.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(linker.stdin(Stdio::piped()).spawn()?)
    }
}

fn link_all(mut linker: Child, dir: &Path) -> Result<bool> {
    let mut files = String::new();
    for entry in fs::read_dir(dir)? {
        files.extend([&entry?.file_name().to_string_lossy(), "\n"]);
    }
    // If the linker has ended already, its status says so.
    let _ = (linker.stdin.take().expect("piped above")).write_all(files.as_bytes());
    Ok(linker.wait()?.success())
}
