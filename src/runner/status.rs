//! The plain value that the overlay reads.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Fate, Populations};
use crate::engine::{Count, Details, EngineKind, WorldInfo};
use crate::formats::About;
use crate::life::{Density, Generation, Grid, Point, Rect, Rule, Soup, SoupShape, Terrain};
use crate::support::{grouped, printable};
use crate::world::{ChangeId, History, Timeline, World};

/// Differs whenever another soup or file has taken over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunId {
    /// How many journals came before this one, each of which numbers its changes afresh.
    pub journal: u64,
    pub root: ChangeId,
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
    /// Quick requests are let finish. Long ones hold up quitting only if work depends on them.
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
    /// What waits for it, as a list. It may be empty.
    pub waiting: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Status {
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
    /// Past full speed, each step is 2 to this power.
    pub step: Option<u8>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Measured {
    /// The latest count, which may be of an earlier generation.
    pub count: Option<Count>,
    pub populations: Arc<Populations>,
    pub fate: Option<Fate>,
    pub followed: Option<Rect>,
    /// The state of the cell that the options ask for.
    pub pointed_at: Option<(Point, u8)>,
    /// The population of the rectangle that they ask for.
    pub selected: Option<(Rect, u128)>,
}

/// How the cells are held. See [`Details`].
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    pub engine: EngineKind,
    pub adapter: Arc<str>,
    pub extent: Grid,
    pub area: Rect,
    pub memo_bytes: u64,
    pub awake_share: Option<f64>,
    pub keyframe_usage: (usize, u64),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FilesInUse {
    /// The file of the table that is in use.
    pub rule_file: Option<PathBuf>,
    pub journal: Option<PathBuf>,
    pub journal_trouble: Option<String>,
}

impl Status {
    /// All that a history says, for a world that stands still.
    pub fn of_history(history: &History, WorldInfo { grid, rule, .. }: WorldInfo) -> Self {
        Self {
            grid,
            rule,
            run: RunId { journal: 0, root: history.root() },
            origin: Origin { soup: history.soup(), soup_shape: history.soup_shape(), about: history.about() },
            time: Time {
                start: history.start(),
                timeline: history.timeline(),
                edits: Arc::default(),
                can_undo: history.can_undo(),
                can_redo: history.can_redo(),
            },
            pace: Pace::default(),
            measured: Measured::default(),
            storage: Storage {
                engine: EngineKind::Gpu,
                adapter: Arc::default(),
                extent: grid,
                area: grid.rect(),
                memo_bytes: 0,
                awake_share: None,
                keyframe_usage: (0, 0),
            },
            files: FilesInUse::default(),
            backlog: Backlog { is_empty: true, holds_work: false, busy: None },
        }
    }

    pub fn of(world: &World) -> Self {
        let Details { adapter, extent, area, engine, memo_bytes, awake_share, .. } = world.details();
        let keyframe_usage = world.playhead().keyframe_usage();
        let storage = Storage { engine, adapter, extent, area, memo_bytes, awake_share, keyframe_usage };
        Self { storage, ..Self::of_history(world.history(), world.info()) }
    }

    /// The generation that a save or an edit would be done on: the present, or where long work is going.
    pub fn generation(&self) -> Generation {
        self.destination().unwrap_or(self.time.timeline.now)
    }

    /// Whether nothing would be lost.
    pub fn allows_quitting(&self) -> bool {
        self.backlog.allows_quitting() && self.files.journal_trouble.is_none()
    }

    pub fn destination(&self) -> Option<Generation> {
        self.backlog.busy.as_ref()?.destination
    }

    pub fn name(&self) -> String {
        match (self.origin.soup, &self.origin.about.name) {
            (Some(soup), _) if soup.density == Density::EMPTY => "Blank grid".to_owned(),
            (Some(soup), _) if self.origin.soup_shape.terrain == Terrain::Islands => format!("Islands {}", soup.seed),
            (Some(soup), _) => format!("Soup {}", soup.seed),
            (None, name) => printable(&name.as_deref().unwrap_or("Pattern").chars().take(60).collect::<String>()),
        }
    }

    pub fn summary(&self) -> String {
        let size = if self.grid.is_open() { "open plane".to_owned() } else { self.grid.size.to_string() };
        format!("{}, {size}, generation {}", self.name(), grouped(self.time.timeline.now))
    }
}
