//! Saves cells as a pattern file.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::engine::Position;
use crate::formats::{Heading, pattern_format, what_is_dropped, write_pattern};
use crate::life::{Point, Rect};
use crate::support::{Output, Watch};
use crate::world::World;

/// Saves the whole world, or the cells of a selection with no grid. Returns what the format dropped.
pub(crate) fn save_pattern(
    world: &mut World,
    output: &Output,
    selection: Option<Rect>,
    watch: Watch,
) -> Result<Option<&'static str>> {
    let Position { grid, rule, generation } = world.position();
    let bounds = world.cells().count(selection, &|_| watch(0.0))?.bounds;
    let frame = bounds.unwrap_or(Rect::new(Point::default(), 0, 0));
    let (grid, about) =
        if selection.is_none() { (Some(grid), world.history().about()) } else { (None, Arc::default()) };
    let heading = Heading { frame, grid, rule, generation, about: &about };
    write_pattern(output, &heading, watch, |sink| world.cells().read(frame, watch, sink))?;
    Ok(what_is_dropped(output.format()))
}

/// A place for a pattern, in the format that its name asks for.
pub(crate) fn pattern_output(path: &Path) -> Result<Output> {
    Output::new(path, pattern_format(path)?)
}
