//! The rows of a journal.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::life::{Cells, Generation, Grid, Point, Rule};
use crate::world::{ChangeId, Command, History, Moment, Speed};

/// Something to be written.
pub(crate) enum Entry {
    /// A command, with the generation that it led to.
    Command(Command, Generation),
    Bookmark(Bookmark),
    /// Some whole rows of the snapshot that follows, or its tree. Part 0 starts a new one.
    SnapshotPart(u32, Cells),
    Snapshot(Snapshot),
}

/// How the window was showing the world, and what describes that without a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Bookmark {
    /// What `center` is counted from, where that alone would not be exact.
    pub origin: Point,
    pub center: [f64; 2],
    pub zoom: f64,
    pub summary: String,
    pub name: String,
    pub speed: Speed,
    pub file: Option<PatternFile>,
    /// The file that the world's table is reloaded from.
    pub rule_file: Option<PathBuf>,
    /// A few cells that stand for the world.
    pub picture: Option<Cells>,
}

/// The pattern file that a world was opened from or saved in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PatternFile {
    pub path: PathBuf,
    /// The world's version when the file was last read or written.
    pub version: Version,
    pub stamp: Option<FileStamp>,
    pub was_written: bool,
}

/// Identifies what a world holds. It changes when the world is edited or described, but not when it is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Version {
    change: ChangeId,
    descriptions: u64,
}

impl Version {
    pub fn of(history: &History) -> Self {
        Self { change: history.timeline().tip, descriptions: history.times_described() }
    }
}

/// A file's time and length, which show when another program has written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    modified: SystemTime,
    bytes: u64,
}

impl FileStamp {
    /// `None` if the file is not there.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        // serde cannot write an earlier time.
        Some(Self { modified: metadata.modified().ok()?.max(SystemTime::UNIX_EPOCH), bytes: metadata.len() })
    }
}

/// The heading of a copy of the cells, which is stored in `parts` rows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub moment: Moment,
    pub grid: Grid,
    pub rule: Rule,
    pub parts: u32,
}
