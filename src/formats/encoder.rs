//! What the writer of a format is given.

use std::io;
use std::io::Write;

use super::remarks::About;
use super::rule_line::spell;
use crate::life::{Generation, Grid, Point, Rect, Rule, Span};

/// All that a file says besides its cells.
pub(crate) struct Heading<'a> {
    /// The rectangle that is saved. Spans are counted from its corner.
    pub frame: Rect,
    pub population: u128,
    pub grid: Option<Grid>,
    pub rule: Rule,
    pub generation: Generation,
    pub about: &'a About,
}

impl Heading<'_> {
    /// How far a frame with an even corner must move to have one on a plane, if its grid is left out of the file.
    pub fn shift_to_the_plane(frame: Rect, rule: Rule) -> Point {
        let [x, y] = [frame.x, frame.y].map(|along| -along.rem_euclid(rule.space_period().into()));
        Point::new(x, y)
    }

    pub(super) fn is_of_a_plane(&self) -> bool {
        self.grid.is_some_and(Grid::is_open)
    }

    pub(super) fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(name) = &self.about.name {
            writeln!(out, "#N {name}")?;
        }
        self.about.comments.iter().try_for_each(|comment| writeln!(out, "{}", format!("#C {comment}").trim_end()))
    }

    pub(super) fn rule_line(&self) -> String {
        self.grid.map_or_else(|| self.rule.as_golly_reads_it(), |grid| spell(self.rule, grid))
    }
}

/// Writes the body of a file, from spans in reading order.
pub(super) trait Encoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
