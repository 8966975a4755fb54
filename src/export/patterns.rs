//! Saves cells as a pattern file.

use std::path::Path;

use anyhow::Result;

use super::recipe::recipe;
use crate::engine::{Count, WorldInfo};
use crate::formats::{About, Heading, Sink, pattern_format, shortcoming, write_pattern, write_tree};
use crate::life::{Generation, Pattern, Point, Rect, Rule, Span};
use crate::support::{FileFormat, Output, Watch};
use crate::world::World;

/// Saves the whole world, or the cells of a selection with no grid. Returns the format's shortcoming, if any.
pub(crate) fn save_pattern(
    world: &mut World,
    output: &Output,
    selection: Option<Rect>,
    watch: Watch,
) -> Result<Option<&'static str>> {
    let about = if selection.is_none() { About::clone(&world.history().about()) } else { About::default() };
    save_described(world, output, selection, about, watch)
}

/// Like [`save_pattern`], with a name and comments that the world need not have.
pub(crate) fn save_described(
    world: &mut World,
    output: &Output,
    selection: Option<Rect>,
    mut about: About,
    watch: Watch,
) -> Result<Option<&'static str>> {
    let WorldInfo { grid, rule, generation } = world.info();
    let Count { population, bounds, .. } = world.cells().count(selection, &|_| watch(0.0))?;
    let frame = bounds.map_or(Rect::new(Point::default(), 0, 0), |bounds| grid.with_even_corner(bounds, rule));
    let shift = if selection.is_some() { Heading::shift_to_the_plane(frame, rule) } else { Point::default() };
    let grid = selection.is_none().then_some(grid);
    about.comments.extend(recipe(world.history()).filter(|_| selection.is_none()));
    let heading = Heading { frame: frame.shifted(shift), population, grid, rule, generation, about: &about };
    if output.format() == FileFormat::Macrocell {
        write_tree(output, &heading, &world.cells().tree(selection, watch)?.shifted(shift)?, watch)?;
    } else if let Some(bounds) = bounds {
        // A selection's frame may have grown over cells that are not its own.
        let [left, top] = [bounds.x - frame.x, bounds.y - frame.y].map(|margin| margin as u32);
        let read = |sink: Sink| {
            world.cells().read(bounds, watch, &mut |span| sink(Span { x: span.x + left, y: span.y + top, ..span }))
        };
        write_pattern(output, &heading, watch, read)?;
    } else {
        write_pattern(output, &heading, watch, |_| Ok(()))?;
    }
    Ok(shortcoming(output.format(), rule))
}

/// Saves cells that are on no grid. Their origin is in an even column and row.
pub(crate) fn save_cells(
    output: &Output,
    cells: &Pattern,
    rule: Rule,
    generation: Generation,
    about: &About,
    watch: Watch,
) -> Result<()> {
    let cells = cells.trimmed_by_multiples_of(rule.space_period());
    let end = cells.bounds().map(Rect::end).unwrap_or_default();
    let frame = Rect::new(Point::default(), end.x, end.y);
    let generation = generation % u64::from(rule.time_period());
    let heading = Heading { frame, population: cells.population().into(), grid: None, rule, generation, about };
    if output.format() == FileFormat::Macrocell {
        return write_tree(output, &heading, &crate::life::Quadtree::of(&cells, Point::default())?, watch);
    }
    write_pattern(output, &heading, watch, |sink| cells.spans().try_for_each(sink))
}

/// A place for a pattern, in the format that its name asks for.
pub(crate) fn pattern_output(path: &Path) -> Result<Output> {
    Output::new(path, pattern_format(path)?)
}
