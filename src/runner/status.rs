//! The plain value that the window reads.

use std::path::PathBuf;
use std::sync::Arc;

use super::forecaster::Forecast;
use crate::analysis::{Fate, Populations};
use crate::engine::{Count, Details, EngineKind, WorldInfo};
use crate::formats::About;
use crate::life::{Density, Generation, Grid, Point, Rect, Rule, Soup, SoupShape, Terrain};
use crate::support::{grouped, printable};
use crate::world::{ChangeId, Timeline, World};

/// Tells runs apart. It changes whenever another soup or pattern takes over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RunId(pub ChangeId);

/// How far a runner has got with its world. Until it is open, the rest of a status says nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Opening,
    Open,
    /// The runner has ended, and an event says why.
    NotOpened,
}

/// The requests that are not yet done.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Backlog {
    pub is_empty: bool,
    /// Whether one of them is an edit, a save or an export.
    pub holds_work: bool,
    pub busy: Option<Busy>,
}

impl Backlog {
    /// Quitting waits for quick requests, and for long ones only if an edit or a save depends on them.
    pub fn allows_quitting(&self) -> bool {
        self.is_empty || (self.busy.is_some() && !self.holds_work)
    }
}

/// Work that is taking long.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Busy {
    pub label: String,
    pub fraction: f64,
    /// The generation that it is taking the world to.
    pub destination: Option<Generation>,
    /// The requests that wait for it, as a list in words. It may be empty.
    pub waiting: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub stage: Stage,
    pub grid: Grid,
    pub rule: Rule,
    pub run: RunId,
    pub origin: Origin,
    pub time: Time,
    pub pace: Pace,
    pub measured: Measured,
    pub storage: Storage,
    pub files: FilesInUse,
    pub backlog: Backlog,
}

/// What the run began with.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub soup: Option<Soup>,
    pub soup_shape: SoupShape,
    pub about: Arc<About>,
    pub corner_of_file: Point,
    /// Whether the world has only ever held soups, so that another can take their place with nothing lost.
    pub is_only_soups: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Time {
    pub start: Generation,
    pub timeline: Timeline,
    /// The generations that have edits.
    pub edits: Arc<[Generation]>,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pace {
    pub is_running: bool,
    pub generations_per_second: f64,
    /// The generations from one picture to the next, at hyperspeed.
    pub hyper_stride: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Measured {
    /// The latest count. It may be of an earlier generation, or from before an edit, so it is only good for showing.
    pub count: Option<Count>,
    /// The same count if it is of the cells as they are now.
    pub present_count: Option<Count>,
    pub populations: Arc<Populations>,
    pub fate: Option<Fate>,
    pub followed: Option<Rect>,
    /// The state of the cell that the options ask for.
    pub pointed_at: Option<(Point, u8)>,
    /// The population of the rectangle that they ask for.
    pub selected: Option<(Rect, u128)>,
    pub forecast: Option<Arc<Forecast>>,
}

/// How the cells are held. See [`Details`].
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    pub engine: EngineKind,
    pub extent: Grid,
    pub area: Rect,
    pub host_bytes: u64,
    pub awake_share: Option<f64>,
    pub keyframe_usage: (usize, u64),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FilesInUse {
    /// The pattern file that saving goes to.
    pub own: Option<PathBuf>,
    /// The name of the file that the world was opened from.
    pub opened_name: Option<String>,
    /// Whether there are edits, a name or comments that no pattern file has.
    pub has_changes: bool,
    /// The file of the table that is in use.
    pub rule_file: Option<PathBuf>,
    pub journal: Option<PathBuf>,
    pub journal_trouble: Option<String>,
}

impl Status {
    /// The parts of a status that a world knows by itself. The rest are as if it stood still.
    pub(super) fn of(world: &World, stage: Stage) -> Self {
        let history = world.history();
        let WorldInfo { grid, rule, .. } = world.info();
        let Details { extent, area, engine, host_bytes, awake_share, .. } = world.details();
        Self {
            stage,
            grid,
            rule,
            run: RunId(history.root()),
            origin: Origin {
                soup: history.soup(),
                soup_shape: history.soup_shape(),
                about: history.about(),
                corner_of_file: history.corner_of_file(),
                is_only_soups: history.is_only_soups(),
            },
            time: Time {
                start: history.start(),
                timeline: history.timeline(),
                edits: Arc::default(),
                can_undo: history.step_of_undo().is_some(),
                can_redo: history.step_of_redo().is_some(),
            },
            pace: Pace::default(),
            measured: Measured::default(),
            storage: Storage {
                engine,
                extent,
                area,
                host_bytes,
                awake_share,
                keyframe_usage: world.playhead().keyframe_usage(),
            },
            files: FilesInUse::default(),
            backlog: Backlog { is_empty: true, holds_work: false, busy: None },
        }
    }

    /// The generation that a save or an edit would be done on: the present, or where long work is going.
    pub fn generation(&self) -> Generation {
        self.destination().unwrap_or(self.time.timeline.now)
    }

    pub fn destination(&self) -> Option<Generation> {
        self.backlog.busy.as_ref()?.destination
    }

    pub fn name(&self) -> String {
        match (self.origin.about.name.as_ref().or(self.files.opened_name.as_ref()), self.origin.soup) {
            (Some(name), _) => printable(&name.chars().take(60).collect::<String>()),
            (None, Some(soup)) if soup.density == Density::EMPTY => "Untitled".to_owned(),
            (None, Some(soup)) if self.origin.soup_shape.terrain == Terrain::Islands => {
                format!("Islands {}", soup.seed)
            }
            (None, Some(soup)) => format!("Soup {}", soup.seed),
            (None, None) => "Pattern".to_owned(),
        }
    }

    pub fn summary(&self) -> String {
        let size = if self.grid.is_open() { "open plane".to_owned() } else { self.grid.size.to_string() };
        format!("{}, {size}, generation {}", self.name(), grouped(self.time.timeline.now))
    }
}
