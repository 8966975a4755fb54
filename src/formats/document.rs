//! What a file says, and where that puts its cells.

use std::sync::Arc;

use anyhow::ensure;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::remarks::{About, Remarks};
use crate::life::Conversion;
use crate::life::Ending;
use crate::life::Marks;
use crate::life::{Cells, Edges, Generation, Grid, GridSize, MAX_SIDE, Point, Rect, Rule};
use crate::support::FileFormat;

/// Room round a pattern whose file names no grid.
const DEFAULT_MARGIN: u32 = 2048;

pub(crate) const TOO_LARGE_FOR_A_TORUS: &str = "The pattern is too large for a torus, so it is on the open plane.";

#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// What it was read as.
    pub format: FileFormat,
    pub pattern: Cells,
    /// Where the pattern's origin goes, if the file says.
    pub position: Option<Point>,
    pub rule: Rule,
    pub grid: Option<Grid>,
    /// Whether it says that it was saved from an open plane.
    pub is_plane: bool,
    pub generation: Generation,
    pub remarks: Remarks,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            format: FileFormat::Rle,
            pattern: Cells::default(),
            position: None,
            rule: Rule::life(),
            grid: None,
            is_plane: false,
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
    /// Where nothing names a grid: the open plane, as in Golly, and not a torus.
    pub prefers_plane: bool,
    /// Whether LifeHistory keeps its marks even if it would run just as Life does.
    pub keeps_history: bool,
}

impl Overrides {
    pub const AS_IN_GOLLY: Self =
        Self { size: None, rule: None, edges: None, prefers_plane: true, keeps_history: true };
}

/// A pattern in its place on a grid: all that a world needs to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub grid: Grid,
    pub rule: Rule,
    pub generation: Generation,
    pub at: Point,
    pub pattern: Cells,
    pub about: Arc<About>,
    /// Whether nobody asked for this torus. Then the pattern may be meant for the plane.
    #[serde(skip)]
    pub is_torus_assumed: bool,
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
        self.pattern.bounds().filter(|_| !grid.is_open()).map_or(Ok(()), |bounds| grid.check_room_for(bounds))?;
        rule.check_state(self.pattern.highest_state())
    }

    /// Settles the grid, the rule and the position, and returns the notes for the reader too.
    pub fn place(mut self, overrides: Overrides) -> Result<(Start, Vec<String>)> {
        let rule =
            overrides.rule.unwrap_or(if overrides.keeps_history { self.rule } else { self.rule_without_history() });
        self.convert_for(rule)?;
        let bounds = self.pattern.bounds().unwrap_or(Rect::new(Point::default(), 1, 1));
        let (size, edges) =
            (overrides.size.or(self.grid.map(|grid| grid.size)), overrides.edges.or(self.grid.map(|grid| grid.edges)));
        let is_unnamed = size.is_none() && edges.is_none();
        let edges = edges.unwrap_or_else(|| {
            if is_unnamed { self.assumed_edges(rule, overrides.prefers_plane) } else { Edges::Wrap }
        });
        let mut size = size.map_or_else(|| self.default_size(bounds, edges), Ok)?;
        // The suffix of a tube gives only one side.
        if let Some(named) = self.grid.filter(|named| named.can_grow() && overrides.size.is_none()) {
            let sides = [size, self.default_size(bounds, Edges::Open)?].map(|size| [size.width(), size.height()]);
            let [width, height] =
                [0, 1].map(|axis| sides[usize::from(named.edges.endings()[axis] == Ending::Endless)][axis]);
            size = GridSize::new(width.into(), height.into())?;
        }
        let grid = Grid { size, edges };
        self.check_on(grid, rule)?;

        let (middle, room) =
            (bounds.middle(), if grid.is_open() { Rect::PLANE } else { grid.reaching(Rect::PLANE).rect() });
        let at = match self.position {
            Some(at) if room.contains(bounds.shifted(at)) => at,
            Some(_) if grid.is_open() && self.pattern.population() > 0 => bail!(Rect::beyond_the_plane()),
            elsewhere => {
                if elsewhere.is_some() && self.pattern.population() > 0 {
                    self.remarks.note(&format!("The file puts the pattern outside the {grid}, so it was centred."));
                }
                Point::new(-middle.x, -middle.y)
            }
        };
        let (about, is_torus_assumed) = (Arc::new(self.remarks.about), is_unnamed && grid.wraps());
        Ok((
            Start { grid, rule, generation: self.generation, at, pattern: self.pattern, about, is_torus_assumed },
            self.remarks.notes,
        ))
    }

    /// Life for LifeHistory, unless it has the boundary cells that make the two differ.
    pub fn rule_without_history(&self) -> Rule {
        let is_life_history =
            matches!(self.rule, Rule::Marked { marks: Marks::History, .. }) && self.rule.unmarked() == Rule::life();
        if is_life_history && self.pattern.highest_state() < 6 { Rule::life() } else { self.rule }
    }

    /// Drops the marks of History and Super, if the pattern is to run under a rule that has none.
    pub fn convert_for(&mut self, rule: Rule) -> Result<()> {
        if Conversion::between(self.rule, rule) == Conversion::Odd {
            ensure!(
                self.pattern.converted(Conversion::Below(7)).highest_state() != 6,
                "its cells in state 6 kill their neighbours, so the pattern needs the rule {}",
                self.rule
            );
            self.pattern = self.pattern.converted(Conversion::Odd);
        }
        Ok(())
    }

    fn assumed_edges(&mut self, rule: Rule, prefers_plane: bool) -> Edges {
        if (prefers_plane || self.is_plane) && !rule.strobes() && !rule.fills_empty_space() {
            Edges::Open
        } else if self.pattern.check_expandable().is_err() {
            self.remarks.note(TOO_LARGE_FOR_A_TORUS);
            Edges::Open
        } else {
            Edges::Wrap
        }
    }

    fn default_size(&self, bounds: Rect, edges: Edges) -> Result<GridSize> {
        if edges == Edges::Open && bounds.longer_side() > MAX_SIDE.into() {
            return Ok(GridSize::DEFAULT);
        }
        // On an open plane it reaches the pattern's place, unless that is far away.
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
