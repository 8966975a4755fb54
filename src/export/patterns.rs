//! Saves cells as a pattern file.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::recipe::recipe;
use crate::engine::{Count, WorldInfo};
use crate::formats::{Heading, pattern_format, shortcoming, write_pattern, write_tree};
use crate::life::{Point, Rect};
use crate::support::{FileFormat, Output, Watch};
use crate::world::World;

/// Saves the whole world, or the cells of a selection with no grid. Returns the format's shortcoming, if any.
pub(crate) fn save_pattern(
    world: &mut World,
    output: &Output,
    selection: Option<Rect>,
    watch: Watch,
) -> Result<Option<&'static str>> {
    let WorldInfo { grid, rule, generation } = world.info();
    let Count { population, bounds, .. } = world.cells().count(selection, &|_| watch(0.0))?;
    let frame = bounds.unwrap_or(Rect::new(Point::default(), 0, 0));
    let (grid, mut about) =
        if selection.is_none() { (Some(grid), world.history().about()) } else { (None, Arc::default()) };
    if let Some(recipe) = recipe(world.history()).filter(|_| selection.is_none()) {
        Arc::make_mut(&mut about).comments.push(recipe);
    }
    let heading = Heading { frame, population, grid, rule, generation, about: &about };
    if output.format() == FileFormat::Macrocell {
        write_tree(output, &heading, &world.cells().tree(selection, watch)?, watch)?;
    } else {
        write_pattern(output, &heading, watch, |sink| world.cells().read(frame, watch, sink))?;
    }
    Ok(shortcoming(output.format(), rule))
}

/// A place for a pattern, in the format that its name asks for.
pub(crate) fn pattern_output(path: &Path) -> Result<Output> {
    Output::new(path, pattern_format(path)?)
}
