//! What the writer of a format is given.

use std::io;
use std::io::Write;

use super::remarks::About;
use crate::life::{Generation, Grid, Rect, Rule, Span};

/// All that a file says besides its cells.
pub(crate) struct Heading<'a> {
    /// The spans are counted from its corner.
    pub frame: Rect,
    pub grid: Option<Grid>,
    pub rule: Rule,
    pub generation: Generation,
    pub about: &'a About,
}

pub(super) trait Encoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
