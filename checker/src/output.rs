//! Writes files whole or not at all, and removes them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::course::{cannot_write, clickable};

/// Contents by relative path, which has `/` on every platform.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Makes the file's folder too.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let dir = path.parent().unwrap_or(&path);
        fs::create_dir_all(dir)?;
        // `tempfile`'s own way of creating it would leave the file readable by its owner alone.
        let mut draft = tempfile::Builder::new().make_in(dir, |name| fs::File::create_new(name))?;
        draft.write_all(bytes)?;
        draft.persist(&path)?;
        Ok(())
    };
    write().with_context(|| cannot_write(path))
}

/// Removes the file `name` from `dir`, and the folders within `dir` that this leaves empty.
pub fn remove(dir: &Path, name: &str) -> Result<()> {
    let path = dir.join(name);
    fs::remove_file(&path).with_context(|| format!("cannot remove {}", clickable(&path)))?;
    let mut folders = path.ancestors().skip(1).take_while(|each| *each != dir);
    let _not_empty = folders.try_for_each(fs::remove_dir);
    Ok(())
}

/// Writes `files` as a zip. It replaces only an earlier one, which it knows by the entry `mark`.
pub fn write_zip(path: &Path, files: &Files, mark: &str) -> Result<()> {
    let earlier = (fs::File::open(path).ok()).and_then(|file| ZipArchive::new(file).ok());
    ensure!(
        !path.exists() || earlier.is_some_and(|zip| zip.index_for_name(mark).is_some()),
        "{} is there already, and this command did not write it. Name a new .zip file.",
        clickable(path)
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let is_script = bytes.starts_with(b"#!/");
        let mode = if is_script { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    write(path, zip.finish()?.get_ref())
}
