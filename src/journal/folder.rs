//! The folder of unnamed journals that the window keeps.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use super::{Bookmark, Opened, Store};
use crate::life::Cells;
use crate::support::printable;

/// How many unnamed journals with no edits are kept, besides those in use. One with edits is never deleted.
pub(crate) const KEPT_UNTOUCHED: usize = 20;
const PREFIX: &str = "unnamed-";
const EXTENSION: &str = ".journal";

/// A journal that could be resumed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PastJournal {
    pub path: PathBuf,
    pub name: String,
    pub summary: String,
    pub picture: Option<Cells>,
    pub modified: SystemTime,
    /// False for a soup or a file that was only opened and watched.
    pub has_edits: bool,
}

impl PastJournal {
    /// `None` if it is gone or in use.
    pub fn at(path: &Path) -> Option<Self> {
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
        let (bookmark, has_edits) = match Store::peek(path) {
            Ok(contents) => contents,
            Err(error) if Store::is_in_use(&error) => return None,
            // What cannot be read may be somebody's work.
            Err(_) => (None, true),
        };
        let Bookmark { name, summary, picture, file, .. } = bookmark.unwrap_or_default();
        let summary = if summary.is_empty() { path.file_name()?.to_string_lossy().into_owned() } else { summary };
        // Before format 3 a bookmark had no name but the start of its summary.
        let name = printable(if name.is_empty() { summary.split(", ").next()? } else { &name });
        // What the file held before it was saved over is now only here.
        let has_edits = has_edits || file.is_some_and(|file| file.was_written);
        Some(Self { path: path.to_owned(), name, summary: printable(&summary), picture, modified, has_edits })
    }
}

#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    /// Lists the journals that no process is writing, newest first, and deletes the oldest of those with no edits.
    /// Those in `left_alone` are neither listed nor deleted.
    pub fn tidy(&self, left_alone: &[PathBuf]) -> Vec<PastJournal> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| {
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(EXTENSION))
        });
        let paths = ours.map(|entry| entry.path()).filter(|path| !left_alone.contains(path));
        let mut earlier: Vec<_> = paths.filter_map(|path| PastJournal::at(&path)).collect();
        earlier.sort_by_key(|journal| std::cmp::Reverse(journal.modified));
        for journal in earlier.iter().filter(|journal| !journal.has_edits).skip(KEPT_UNTOUCHED) {
            std::fs::remove_file(journal.path.with_extension("journal-journal")).ok();
            std::fs::remove_file(&journal.path).ok();
        }
        earlier.retain(|journal| journal.path.metadata().is_ok_and(|metadata| metadata.len() > 0));
        earlier
    }

    pub fn create(&self) -> Result<Store> {
        std::fs::create_dir_all(&self.0).with_context(|| format!("cannot keep a journal in {}", self.0.display()))?;
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let path = self.0.join(format!("{PREFIX}{seconds}-{:08x}{EXTENSION}", fastrand::u32(..)));
        match Store::open(&path)? {
            Opened::Empty(store) => Ok(store),
            Opened::World(_) => bail!("the journal {} exists already", path.display()),
        }
    }
}
