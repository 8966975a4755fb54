//! The folder of unnamed journals that the window keeps.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use super::{Opened, Store};
use crate::support::printable;

/// How many unnamed journals are kept besides those in use. Each kind pushes out only its own.
pub(crate) const KEPT_EDITED: usize = 200;
pub(crate) const KEPT_UNTOUCHED: usize = 20;
const PREFIX: &str = "unnamed-";
const EXTENSION: &str = ".journal";

/// A journal that could be resumed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PastJournal {
    pub path: PathBuf,
    pub summary: String,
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
        let name = path.file_name()?.to_string_lossy();
        let summary = bookmark.map_or(name, |bookmark| bookmark.summary.into());
        Some(Self { path: path.to_owned(), summary: printable(&summary), modified, has_edits })
    }
}

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    /// The journals that no process is writing, newest first. Those past their cap are deleted.
    pub fn tidy(&self) -> Vec<PastJournal> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let ours = entries.filter(|entry| {
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(EXTENSION))
        });
        let mut earlier: Vec<_> = ours.filter_map(|entry| PastJournal::at(&entry.path())).collect();
        earlier.sort_by_key(|journal| std::cmp::Reverse(journal.modified));
        let (mut edited, mut untouched) = (0, 0);
        for journal in &earlier {
            let (kept, cap) =
                if journal.has_edits { (&mut edited, KEPT_EDITED) } else { (&mut untouched, KEPT_UNTOUCHED) };
            *kept += 1;
            if *kept > cap {
                std::fs::remove_file(journal.path.with_extension("journal-journal")).ok();
                std::fs::remove_file(&journal.path).ok();
            }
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
