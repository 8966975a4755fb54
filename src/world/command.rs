//! Everything that can be done to a world. A command is fully resolved, so the same commands give
//! the same cells on any adapter. Their JSON is the journal's format (`docs/internals/journal.md`).

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::{About, Start};
use crate::life::{Cells, Generation, Grid, Point, Rect, Rule, Soup, SoupShape, Stroke, Transform};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Change(Change),
    /// Steps forward, through any changes that the timeline has on the way.
    Advance(u64),
    /// Goes to a generation, with the changes that were made in it.
    Seek(Generation),
    Undo,
    Redo,
    /// Gives the present run a name and comments. It changes no cell, and is not undone.
    Describe(Arc<About>),
    BeginGroup,
    /// Makes everything since the last `BeginGroup` one step of undo. If it comes again, it adds what has followed to
    /// that step.
    EndGroup,
}

/// Changes are numbered from 0 in the order that they were made.
pub(crate) type ChangeId = usize;

/// A command that can be undone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Soup {
        grid: Grid,
        rule: Rule,
        soup: Soup,
        #[serde(default, skip_serializing_if = "SoupShape::is_plain")]
        shape: SoupShape,
    },
    Load(Start),
    SetRule(Rule),
    SetGrid(Grid),
    Fill {
        rect: Rect,
        soup: Soup,
    },
    /// A stroke that `continues` the one before is undone with it.
    Paint {
        stroke: Stroke,
        erases: bool,
        continues: bool,
        /// What it draws, unless it erases.
        #[serde(default = "alive", skip_serializing_if = "is_alive")]
        state: u8,
    },
    /// Adds a pattern's cells with its origin at `at`, after clearing any rectangles that are given.
    Paste {
        pattern: Cells,
        at: Point,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        cleared: Vec<Rect>,
    },
    ClearOutside(Rect),
    /// Lifts the cells of `rect`, flips or turns them if asked, and adds them with their frame's corner at `to`.
    Move {
        rect: Rect,
        transform: Option<Transform>,
        to: Point,
    },
}

impl Change {
    pub fn uniform_soup(grid: Grid, rule: Rule, soup: Soup) -> Self {
        Self::Soup { grid, rule, soup, shape: SoupShape::PLAIN }
    }

    /// A stroke in some state, of which 0 erases.
    pub fn paint(stroke: Stroke, state: u8, continues: bool) -> Self {
        Self::Paint { stroke, erases: state == 0, continues, state: state.max(1) }
    }

    pub fn paste(pattern: Cells, at: Point) -> Self {
        Self::Paste { pattern, at, cleared: Vec::new() }
    }

    /// The selection that it was made on, and what that is afterwards.
    pub fn selections(&self) -> Option<[Rect; 2]> {
        match *self {
            Self::Fill { rect, .. } | Self::ClearOutside(rect) => Some([rect; 2]),
            Self::Move { rect, transform, to } => {
                let Rect { width, height, .. } = transform.map_or(rect, |transform| transform.frame(rect));
                Some([rect, Rect::new(to, width, height)])
            }
            Self::Paste { ref pattern, at, ref cleared } => {
                let before = *cleared.first()?;
                let moved = Rect::new(at, before.width, before.height);
                Some([before, pattern.bounds().map_or(moved, |bounds| moved.union(bounds.shifted(at)))])
            }
            _ => None,
        }
    }

    /// The state that a stroke leaves.
    pub fn ink(&self) -> Option<u8> {
        if let &Self::Paint { erases, state, .. } = self { Some(if erases { 0 } else { state }) } else { None }
    }

    pub fn clear(rect: Rect) -> Self {
        Self::Fill { rect, soup: Soup::EMPTY }
    }

    /// The generation at which a new run starts, if this starts one.
    pub fn starts_at(&self) -> Option<Generation> {
        match self {
            Self::Soup { .. } => Some(0),
            Self::Load(start) => Some(start.generation),
            _ => None,
        }
    }

    /// The rule that it asks for, if any.
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Self::Soup { rule, .. } | Self::SetRule(rule) | Self::Load(Start { rule, .. }) => Some(*rule),
            _ => None,
        }
    }

    /// The grid that it asks for, if any.
    pub fn grid(&self) -> Option<Grid> {
        match self {
            Self::Soup { grid, .. } | Self::SetGrid(grid) | Self::Load(Start { grid, .. }) => Some(*grid),
            _ => None,
        }
    }
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

fn alive() -> u8 {
    1
}

fn is_alive(state: &u8) -> bool {
    *state == 1
}
