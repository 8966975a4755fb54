//! The plain values that go into an engine and come out of it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::shape::Shape;
use crate::life::{Cells, Generation, Grid, GridSize, Pattern, Point, Rect, Rule, Soup, SoupShape};
use crate::support::byte_size;

/// All that describes a world but its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WorldInfo {
    /// The grid as it was asked for. The cells of an open plane may lie beyond it.
    pub grid: Grid,
    pub rule: Rule,
    pub generation: Generation,
}

impl WorldInfo {
    /// What an engine holds until it is given a world.
    pub(super) fn empty_plane() -> Self {
        Self { grid: Grid::PLANE, rule: Rule::life(), generation: 0 }
    }
}

/// What a new world starts with.
pub(crate) enum Contents<'a> {
    Soup(Soup, &'a SoupShape),
    /// Cells, with the place of their origin.
    Cells(&'a Cells, Point),
    Patterns {
        /// A grid that holds them all, which only on an open plane differs from the world's.
        extent: GridSize,
        /// The patterns, each with the place of its origin. No two share a row.
        parts: &'a mut dyn Iterator<Item = Result<(Arc<Pattern>, Point)>>,
    },
}

impl Contents<'_> {
    /// Borrows the contents, so that they can be offered to another engine afterwards.
    pub(super) fn again(&mut self) -> Contents<'_> {
        match self {
            Self::Soup(soup, shape) => Contents::Soup(*soup, shape),
            Self::Cells(cells, at) => Contents::Cells(cells, *at),
            Self::Patterns { extent, parts } => Contents::Patterns { extent: *extent, parts },
        }
    }
}

/// A change to a world that keeps its generation. Cells beyond a dead edge are ignored.
#[derive(Clone, Copy)]
pub(crate) enum Edit<'a> {
    /// The cells are converted as [`Conversion::between`](crate::life::Conversion::between) says.
    SetRule(Rule),
    /// The cells keep their coordinates, and those outside the grid are lost.
    SetGrid(Grid),
    /// Replaces the cells of a rectangle with those that a soup has there.
    Fill { rect: Rect, soup: Soup },
    /// Adds a pattern's cells with its origin at `at`, after clearing some rectangles.
    Add { cells: &'a Cells, at: Point, cleared: &'a [Rect] },
    /// Clears the cells where a pattern has any.
    Erase { pattern: &'a Pattern, at: Point },
}

impl Edit<'_> {
    pub(super) fn info_after(self, before: WorldInfo) -> WorldInfo {
        match self {
            Self::SetRule(rule) => WorldInfo { rule, ..before },
            Self::SetGrid(grid) => WorldInfo { grid, ..before },
            _ => before,
        }
    }
}

/// What one call of `step` did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stepped {
    pub generations: u64,
    /// The work that it took, where 1 is to step every cell of the grid once.
    pub effort: f64,
}

/// The cells of a rectangle that are not dead, at one generation. Under History and Super, `population` leaves out
/// those that are only marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub generation: Generation,
    pub population: u128,
    pub bounds: Option<Rect>,
    /// A hash of the cells and their places. Each kind of engine has its own.
    pub hash: u64,
}

/// A region in which cells are changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HotSpot {
    /// Regions are numbered in reading order.
    pub region: usize,
    pub cell: Point,
}

/// A copy of a world, which only the kind of engine that made it can read.
pub(crate) struct Keyframe {
    pub bytes: u64,
    pub(super) engine: EngineKind,
    pub(super) contents: Box<dyn Any + Send>,
}

/// Whether tiles that have settled are left out of a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Skipping {
    /// They are left out whenever that is faster.
    #[default]
    Automatic,
    Never,
    #[cfg(test)]
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EngineKind {
    Gpu,
    Cpu,
    HashLife,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
            Self::HashLife => "HashLife",
        })
    }
}

/// A world that the chosen engine cannot run goes to one that can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[cfg_attr(feature = "app", value(rename_all = "lowercase"))]
pub(crate) enum EngineChoice {
    /// Whichever suits the world and this machine
    #[default]
    Auto,
    /// Textures that grow with the pattern; best for chaos
    Gpu,
    /// Tiles in the processor's vector registers; best for small worlds, and for chaos with no GPU
    Cpu,
    /// A tree that remembers what it has stepped; best for order, and needs no GPU
    HashLife,
}

impl EngineChoice {
    pub fn kind(self) -> Option<EngineKind> {
        match self {
            Self::Auto => None,
            Self::Gpu => Some(EngineKind::Gpu),
            Self::Cpu => Some(EngineKind::Cpu),
            Self::HashLife => Some(EngineKind::HashLife),
        }
    }
}

/// How an engine holds and steps the present world.
#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub engine: EngineKind,
    /// The world's grid, with the size of as much of an open plane as has been needed, up to the largest grid.
    pub extent: Grid,
    /// Where that lies, with no limit on its size. It holds every live cell.
    pub area: Rect,
    /// The share of the grid that is being stepped, while settled parts are skipped.
    pub awake_share: Option<f64>,
    pub keyframe_bytes: u64,
    /// What HashLife's memo takes, or the CPU engine's tiles.
    pub host_bytes: u64,
    /// The time so far that stepping has stood still for kernels to be compiled and checked.
    pub compiling: std::time::Duration,
    /// The shape of the kernel, on the GPU.
    pub shape: Option<Shape>,
}

#[derive(Debug, thiserror::Error)]
#[error("a grid of {size} needs {}, too much for {adapter} ({cause}); {}", byte_size(*bytes), largest_side.map_or("choose a smaller one".to_owned(), |side| format!("the largest square that fits is {side}x{side}")))]
pub(crate) struct TooLarge {
    pub size: GridSize,
    pub bytes: u64,
    pub adapter: String,
    pub cause: String,
    pub largest_side: Option<u32>,
}
