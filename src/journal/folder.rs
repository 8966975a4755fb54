//! The folder of unnamed journals that the window keeps.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use super::{Opened, Store};

/// How many unnamed journals are kept besides those in use.
pub(crate) const KEPT_JOURNALS: usize = 20;
const PREFIX: &str = "unnamed-";
const EXTENSION: &str = ".journal";

/// A journal that could be resumed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PastJournal {
    pub path: PathBuf,
    pub summary: String,
    pub modified: SystemTime,
}

impl PastJournal {
    /// `None` if it is gone or in use.
    pub fn at(path: &Path) -> Option<Self> {
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok()?;
        let summary = match Store::peek(path) {
            Ok(Some(bookmark)) => bookmark.summary,
            Err(error) if Store::is_in_use(&error) => return None,
            _ => path.file_name()?.to_string_lossy().into_owned(),
        };
        Some(Self { path: path.to_owned(), summary, modified })
    }
}

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    /// The journals that no process is writing, newest first. Those past the cap are deleted.
    /// It passes over `own`, because looking at a file releases this process's lock on it.
    pub fn tidy(&self, own: Option<&Path>) -> Vec<PastJournal> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| {
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(EXTENSION))
        });
        let others = ours.filter(|entry| own.is_none_or(|own| own.file_name() != Some(&entry.file_name())));
        let mut earlier: Vec<_> = others.filter_map(|entry| PastJournal::at(&entry.path())).collect();
        earlier.sort_by_key(|journal| std::cmp::Reverse(journal.modified));
        for old in earlier.split_off(earlier.len().min(KEPT_JOURNALS)) {
            std::fs::remove_file(old.path.with_extension("journal-journal")).ok();
            std::fs::remove_file(old.path).ok();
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
