//! Writes a file so that a failure leaves what was there before.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Writes beside `path` and renames over it only once all is written.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        let mut file = begin(path)?;
        let mut buffered = BufWriter::new(file.as_file_mut());
        write(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        Ok(file.commit()?)
    };
    attempt().with_context(|| cannot_write(path))
}

/// Finds out before long work whether its result can be saved.
pub(crate) fn check_folder(path: &Path) -> Result<()> {
    begin(path).and_then(|file| Ok(file.discard()?)).with_context(|| cannot_write(path))
}

fn begin(path: &Path) -> Result<AtomicWriteFile> {
    // Renaming would replace a link, or a device, and not write through it.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    ensure!(!target.exists() || target.is_file(), "it is not a regular file");
    Ok(AtomicWriteFile::open(target)?)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
