//! What a file says.

use anyhow::{Result, ensure};

use super::remarks::Remarks;
use crate::life::{BOUNDARY, CellList, Cells, Conversion, Generation, Grid, Phase, Point, Rect, Rule};
use crate::support::FileFormat;

/// A pattern file, once it is read.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// The format that it was read as.
    pub format: FileFormat,
    pub pattern: Cells,
    /// Where the pattern's origin goes, if the file says.
    pub position: Option<Point>,
    /// Whether that origin is the top-left corner of an RLE.
    pub is_from_rle: bool,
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
            is_from_rle: false,
            rule: Rule::life(),
            grid: None,
            is_plane: false,
            generation: 0,
            remarks: Remarks::default(),
        }
    }
}

impl Document {
    /// Refuses a grid or a rule that cannot hold its cells.
    pub(super) fn check_on(&self, grid: Grid, rule: Rule) -> Result<()> {
        grid.check_rule(rule)?;
        self.pattern.bounds().filter(|_| !grid.is_open()).map_or(Ok(()), |bounds| grid.check_room_for(bounds))?;
        rule.check_state(self.pattern.highest_state())
    }

    /// The phase that the file means the pattern's origin to have.
    pub fn phase(&self, rule: Rule) -> Phase {
        let grid = self.grid.unwrap_or(Grid::PLANE);
        let position = self.position.filter(|_| !(self.is_from_rle && rule.counts_from_the_rle()));
        position.map_or(self.generation.into(), |origin| grid.phase_at(origin, self.generation))
    }

    /// Its cells with the corner of their bounds at the origin, and the phase of that corner.
    pub fn trimmed(&self, rule: Rule) -> Result<(Cells, Phase)> {
        let corner = self.pattern.bounds().map(Rect::corner).unwrap_or_default();
        Ok((self.pattern.trimmed()?, self.phase(rule).moved(corner.x, corner.y)))
    }

    /// Its cells near the origin of a plane, placed so that they keep their phase.
    pub fn cell_list(&self, rule: Rule) -> Result<CellList> {
        let (pattern, at) = self.pattern.spans_at(Point::default())?;
        Ok(CellList::in_phase(&pattern, rule.relevant_part(self.phase(rule).moved(at.x, at.y))))
    }

    /// Drops the marks of History and Super, if the pattern is to run under a rule that has none.
    pub fn convert_for(&mut self, rule: Rule) -> Result<()> {
        if Conversion::between(self.rule, rule) == Conversion::Odd {
            ensure!(
                self.pattern.converted(Conversion::Below(u16::from(BOUNDARY) + 1)).highest_state() != BOUNDARY,
                "its cells in state 6 kill their neighbours, so the pattern needs the rule {}",
                self.rule
            );
            self.pattern = self.pattern.converted(Conversion::Odd);
        }
        Ok(())
    }
}
