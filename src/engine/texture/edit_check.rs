//! Tries the edit shaders against the host's own arithmetic before they touch a world.

use anyhow::Result;

use super::cells::CellTextures;
use super::dispatcher::Dispatcher;
use super::edit::{Target, Writer};
use super::read::{board_on, read_spans};
use super::shaders::Shader;
use crate::life::reference::Board;
use crate::life::{Counts, Density, Grid, GridSize, Pattern, Rect, Rule, ShapedSoup, Soup, Span};
use crate::support::UNWATCHED;

/// Compares some rows of a soup that has just been written to the other texture.
pub(super) fn check_soup(dispatcher: &mut Dispatcher, cells: &CellTextures, shaped: &ShapedSoup) -> Result<()> {
    let Rect { width, height, .. } = shaped.filled;
    let rect = Rect::around(shaped.filled.middle(), width.min(2048), height.min(4));
    let mut is_right = true;
    let mut unseen = (0..rect.width * rect.height)
        .filter(|index| shaped.is_live(rect.corner().offset(index % rect.width, index / rect.width)));
    read_spans(dispatcher, &cells.swapped(), rect, UNWATCHED, &mut |span| {
        is_right &= (span.x..span.end()).all(|x| unseen.next() == Some(i64::from(span.y) * rect.width + i64::from(x)));
        Ok(())
    })?;
    if is_right && unseen.next().is_none() { Ok(()) } else { Err(dispatcher.gpu.fail("the GPU seeds cells wrongly")) }
}

pub(super) fn check_edits(dispatcher: &mut Dispatcher) -> Result<()> {
    let grid = Grid::torus(GridSize::new(150, 3)?);
    let soup = Soup { seed: 1, density: Density::nearest(0.5) };
    let rect = grid.rect();
    let rule = Rule::new(Counts::LIFE.transitions(), 4)?;
    let mut cells = CellTextures::new(&dispatcher.gpu, grid, rule)?;
    Writer { dispatcher, cells: &cells, target: Target::Other, watch: UNWATCHED }.fill(rect, soup)?;
    cells.swap();
    // Across the border of two texels. An edit in place is copied back, so this runs all three shaders.
    let pattern: Pattern = [Span { x: 120, y: 1, length: 20, state: 2 }].into_iter().collect();
    Writer { dispatcher, cells: &cells, target: Target::Current, watch: UNWATCHED }.stamp(
        &pattern,
        rect.corner(),
        false,
    )?;

    let mut expected = Board::filling(rect, &pattern);
    for (state, index) in expected.cells.iter_mut().zip(0..) {
        *state = (*state).max(soup.is_live(rect.corner().offset(index % rect.width, index / rect.width)).into());
    }
    if board_on(dispatcher, &cells)? != expected {
        return Err(dispatcher.gpu.fail("the GPU edits cells wrongly"));
    }
    // A driver that refuses one of these is found out before it has a world.
    [Shader::Count, Shader::Shaped].into_iter().try_for_each(|shader| dispatcher.program(shader).map(drop))
}
