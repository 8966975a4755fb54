//! Tries the subgroup kernel against the reference stepper before trusting a driver with it.

use anyhow::Result;

use super::batch::Batch;
use super::tuning::Tuning;
use super::variant::{Lanes, Variant};
use crate::engine::messages::Position;
use crate::engine::texture::cells::{CellTextures, TEXEL};
use crate::engine::texture::dispatcher::Dispatcher;
use crate::engine::texture::edit::{Target, Writer};
use crate::engine::texture::read::read_spans;
use crate::gpu::Program;
use crate::life::reference::Board;
use crate::life::{Density, Grid, GridSize, PatternBuilder, Rule, Soup};
use crate::support::UNWATCHED;

/// Steps a soup on a scratch grid by one full pass. What it compiles is what Life on most grids needs.
pub(super) fn subgroups_agree_with_reference(
    dispatcher: &mut Dispatcher,
    tuning: Tuning,
    compile: impl FnOnce(Variant) -> Result<Program>,
) -> Result<bool> {
    let (gpu, rule) = (dispatcher.gpu.clone(), Rule::life());
    let (depth, workgroup) = (tuning.depth(rule), tuning.workgroup(&gpu));
    // Wide enough for a second workgroup, so that every kind of border is crossed.
    let grid = Grid::torus(GridSize::new(((workgroup + 1) * TEXEL).into(), 6)?);
    let mut cells = CellTextures::new(&gpu, grid, rule)?;
    let soup = Soup { seed: 1, density: Density::nearest(0.4) };
    Writer { dispatcher, cells: &cells, target: Target::Other, watch: UNWATCHED }.fill(grid.rect(), soup)?;
    cells.swap();
    let before = board(dispatcher, &cells)?;

    let variant =
        Variant::new(Lanes::Subgroup, Position { grid, rule, generation: 0 }, cells.layout(), depth, workgroup);
    let batch = Batch::new(dispatcher, variant, tuning.strip_rows(&gpu, cells.layout()), 1, 1);
    let last = batch.submit_all_but_last(dispatcher, &cells, &compile(variant)?, UNWATCHED)?;
    dispatcher.pacer.submit(last)?;
    cells.swap();
    Ok(board(dispatcher, &cells)? == before.advance(rule, true, 0, depth.into()))
}

fn board(dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<Board> {
    let (rect, mut pattern) = (cells.grid().rect(), PatternBuilder::default());
    read_spans(dispatcher, cells, rect, UNWATCHED, &mut |span| {
        pattern.push(span);
        Ok(())
    })?;
    Ok(Board::new(rect.width, rect.height, &pattern.finish()))
}
