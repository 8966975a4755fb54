//! The plain value that the overlay reads.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Fate, Populations};
use crate::engine::Count;
use crate::formats::About;
use crate::life::{Generation, Grid, Rect, Rule, Soup};
use crate::support::grouped;
use crate::world::{Timeline, World};

#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub grid: Grid,
    /// The grid as it was asked for, before any growth.
    pub nominal_grid: Grid,
    pub rule: Rule,
    pub soup: Option<Soup>,
    pub about: Arc<About>,
    pub start: Generation,
    pub timeline: Timeline,
    /// The generations that have edits.
    pub marks: Arc<[Generation]>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Rises whenever another soup or file takes over.
    pub run: u64,
    pub is_running: bool,
    pub generations_per_second: f64,
    /// The latest count, which may be of an earlier generation.
    pub count: Option<Count>,
    pub populations: Arc<Populations>,
    pub fate: Option<Fate>,
    pub awake_share: Option<f64>,
    pub followed: Option<Rect>,
    /// What is taking long, and how much of it is done.
    pub busy: Option<(&'static str, f64)>,
    pub keyframe_usage: (usize, u64),
    pub journal: Option<PathBuf>,
    pub journal_trouble: Option<String>,
    pub adapter: Arc<str>,
}

impl Status {
    /// Of a world that stands still.
    pub fn of(world: &World) -> Self {
        let history = world.history();
        Self {
            grid: world.details().extent,
            nominal_grid: world.position().grid,
            rule: world.position().rule,
            soup: world.history().soup(),
            about: world.history().about(),
            start: history.start(),
            timeline: history.timeline(),
            marks: Arc::default(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            run: 0,
            is_running: false,
            generations_per_second: 0.0,
            count: None,
            populations: Arc::default(),
            fate: None,
            awake_share: world.details().awake_share,
            followed: None,
            busy: None,
            keyframe_usage: world.playhead().keyframe_usage(),
            journal: None,
            journal_trouble: None,
            adapter: world.details().adapter,
        }
    }

    pub fn name(&self) -> String {
        match (self.soup, &self.about.name) {
            (Some(soup), _) if soup.density == Soup::EMPTY.density => "Blank grid".to_owned(),
            (Some(soup), _) => format!("Soup {}", soup.seed),
            (None, name) => name.as_deref().unwrap_or("Pattern").chars().take(60).collect(),
        }
    }

    pub fn summary(&self) -> String {
        format!("{}, {}, generation {}", self.name(), self.grid.size, grouped(self.timeline.now))
    }
}
