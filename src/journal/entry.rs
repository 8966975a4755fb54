//! The rows of a journal.

use serde::{Deserialize, Serialize};

use crate::life::{Cells, Generation, Grid, Point, Rule};
use crate::world::{Command, Moment};

/// Something to be written.
pub(crate) enum Entry {
    /// With the generation that it led to.
    Command(Command, Generation),
    Bookmark(Bookmark),
    /// Some whole rows of the snapshot that follows, or its tree. Part 0 starts a new one.
    SnapshotPart(u32, Cells),
    Snapshot(Snapshot),
}

/// Where the window was looking, and a line that describes the world without replaying it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    /// What `center` is counted from, where that alone would not be exact.
    #[serde(default)]
    pub origin: Point,
    pub center: [f64; 2],
    pub zoom: f64,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub moment: Moment,
    pub grid: Grid,
    pub rule: Rule,
    pub parts: u32,
}
