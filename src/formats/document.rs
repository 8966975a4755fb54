//! What a file says, and where that puts its cells.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::remarks::{About, Remarks};
use crate::life::{Edges, Generation, Grid, GridSize, MAX_SIDE, Pattern, Point, Rect, Rule};
use crate::support::FileFormat;

/// Room round a pattern whose file names no grid.
const DEFAULT_MARGIN: u32 = 2048;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// What it was read as.
    pub format: FileFormat,
    pub pattern: Pattern,
    /// Where the pattern's origin goes, if the file says.
    pub position: Option<Point>,
    pub rule: Rule,
    pub grid: Option<Grid>,
    pub generation: Generation,
    pub remarks: Remarks,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            format: FileFormat::Rle,
            pattern: Pattern::default(),
            position: None,
            rule: Rule::life(),
            grid: None,
            generation: 0,
            remarks: Remarks::default(),
        }
    }
}

/// Each replaces that one thing in a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub size: Option<GridSize>,
    pub rule: Option<Rule>,
    pub edges: Option<Edges>,
}

/// A pattern in its place on a grid: all that a world needs to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub grid: Grid,
    pub rule: Rule,
    pub generation: Generation,
    pub at: Point,
    pub pattern: Arc<Pattern>,
    pub about: Arc<About>,
}

impl Start {
    pub fn bounds(&self) -> Option<Rect> {
        self.pattern.bounds().map(|bounds| bounds.shifted(self.at))
    }
}

impl Document {
    /// Refuses a file that contradicts itself.
    pub(super) fn check(&self) -> Result<()> {
        self.grid.map_or(Ok(()), |grid| self.check_on(grid, self.rule))
    }

    fn check_on(&self, grid: Grid, rule: Rule) -> Result<()> {
        grid.check_rule(rule)?;
        self.pattern.bounds().map_or(Ok(()), |bounds| grid.check_room_for(bounds))?;
        rule.check_states(&self.pattern)
    }

    /// Settles the grid, the rule and the position, and returns the notes for the reader too.
    pub fn place(mut self, overrides: Overrides) -> Result<(Start, Vec<String>)> {
        let bounds = self.pattern.bounds().unwrap_or(Rect::new(Point::default(), 1, 1));
        let edges = overrides.edges.or(self.grid.map(|grid| grid.edges)).unwrap_or_default();
        let size = match overrides.size.or(self.grid.map(|grid| grid.size)) {
            Some(size) => size,
            None => self.default_size(bounds, edges)?,
        };
        let (grid, rule) = (Grid { size, edges }, overrides.rule.unwrap_or(self.rule));
        self.check_on(grid, rule)?;

        let middle = bounds.middle();
        let at = match self.position {
            Some(at) if grid.rect().contains(bounds.shifted(at)) => at,
            elsewhere => {
                if elsewhere.is_some() && self.pattern.population() > 0 {
                    self.remarks.note(&format!("The file puts the pattern outside the {grid}, so it was centred."));
                }
                Point::new(-middle.x, -middle.y)
            }
        };
        let (pattern, about) = (Arc::new(self.pattern), Arc::new(self.remarks.about));
        Ok((Start { grid, rule, generation: self.generation, at, pattern, about }, self.remarks.notes))
    }

    fn default_size(&self, bounds: Rect, edges: Edges) -> Result<GridSize> {
        // A saved open plane keeps its coordinates, unless that would take far more room.
        let placed = self.position.filter(|_| edges == Edges::Open).map(|at| bounds.shifted(at));
        let side = |extent: i64, ends: Option<[i64; 2]>| {
            let reach = ends.map_or(0, |[from, to]| from.unsigned_abs().max(to.unsigned_abs()).saturating_mul(2));
            let extent = extent as u64;
            let needed = if reach <= 2 * extent + (1 << 16) { extent.max(reach) } else { extent };
            (needed + u64::from(DEFAULT_MARGIN)).clamp(GridSize::DEFAULT.width().into(), MAX_SIDE.into())
        };
        GridSize::new(
            side(bounds.width, placed.map(|rect| [rect.x, rect.end().x])),
            side(bounds.height, placed.map(|rect| [rect.y, rect.end().y])),
        )
    }
}
