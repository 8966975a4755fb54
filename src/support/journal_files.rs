//! Tells a journal from other files, without disturbing one that this process has open.
//!
//! On POSIX, closing any handle on a file drops the process's SQLite lock on it. So whatever opens
//! a file that the user has named goes through [`open_to_read`].

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use file_id::{FileId, get_file_id};
use parking_lot::Mutex;

pub(crate) const JOURNAL_APPLICATION_ID: [u8; 4] = *b"TLif";

static OPEN_JOURNALS: Mutex<Vec<FileId>> = Mutex::new(Vec::new());

#[derive(Debug, thiserror::Error)]
#[error("it is the journal of the world that is open")]
pub(crate) struct JournalIsOpen;

/// Marks a file as an open journal, until this is dropped.
pub(crate) struct OpenJournal(FileId);

impl OpenJournal {
    pub fn new(path: &Path) -> Result<Self> {
        let id = get_file_id(path)?;
        OPEN_JOURNALS.lock().push(id);
        Ok(Self(id))
    }
}

impl Drop for OpenJournal {
    fn drop(&mut self) {
        OPEN_JOURNALS.lock().retain(|id| *id != self.0);
    }
}

pub(crate) fn open_to_read(path: &Path) -> Result<File> {
    ensure!(!get_file_id(path).is_ok_and(|id| OPEN_JOURNALS.lock().contains(&id)), JournalIsOpen);
    Ok(File::open(path)?)
}

/// Whether a file starts with a SQLite header that has our application's id.
pub(crate) fn is_journal(path: &Path) -> Result<bool> {
    let mut header = Vec::new();
    open_to_read(path)?.take(72).read_to_end(&mut header)?;
    Ok(header.starts_with(b"SQLite format 3\0") && header.get(68..) == Some(&JOURNAL_APPLICATION_ID))
}

/// Whether two names lead to one file, or would once it is made. Neither is opened on POSIX.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    match (get_file_id(first), get_file_id(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => place(first).is_some() && place(first) == place(second),
    }
}
