//! Tries a pass against the reference stepper, on scratch grids that reach every path of its shaders.

use anyhow::{Result, ensure};

use super::batch::{Batch, Programs};
use super::pass::{Ends, Lanes, Pass};
use super::sparse::Tiles;
use crate::engine::texture::cells::{CellTextures, TEXEL};
use crate::engine::texture::dispatcher::Dispatcher;
use crate::engine::texture::edit::{Target, Writer};
use crate::engine::texture::read::board_on;
use crate::gpu::Hardware;
use crate::life::{Axis, Density, Edges, Grid, GridSize, Rect, Soup};
use crate::support::UNWATCHED;

/// Odd, and several to a grid, so that strips begin and end everywhere.
const STRIP_ROWS: u32 = 3;
/// Two passes go from one texture to the other and back, and the second of two sparse ones goes by its list.
const PASSES: u64 = 2;

pub(super) fn check_pass(dispatcher: &mut Dispatcher, pass: Pass, programs: &Programs) -> Result<()> {
    for grid in scratch_grids(dispatcher.gpu.hardware, pass)? {
        let Pass { rule, lanes, corner, .. } = pass;
        let mut cells = CellTextures::new(&dispatcher.gpu, grid, rule)?;
        // Across a corner, with room for most tiles to sleep.
        let seeded = if lanes == Lanes::Sparse && !grid.edges.is_twisted() {
            Rect::around(grid.rect().corner(), 40, 40)
        } else {
            grid.rect()
        };
        let soup = Soup { seed: 1, density: Density::nearest(0.4) };
        Writer { dispatcher, cells: &cells, target: Target::Other, watch: UNWATCHED }.fill(seeded, soup)?;
        cells.swap();
        let before = board_on(dispatcher, &cells)?;

        let tiles = (lanes == Lanes::Sparse).then(|| Tiles::new(&dispatcher.gpu, cells.layout())).transpose()?;
        let strip_rows = tiles.as_ref().map_or(STRIP_ROWS, |tiles| tiles.rows);
        let mut batch = Batch { tiles, is_survey: true, ..Batch::single(pass, programs.clone(), strip_rows, 1) };
        if lanes == Lanes::Workgroup {
            batch.generations_a_pass = 4;
        }
        // One pipeline serves only passes that start in the same phase of the rule.
        batch.passes = if batch.generations_a_pass.is_multiple_of(rule.time_period()) { PASSES } else { 1 };
        let last = batch.submit_all_but_last(dispatcher, &cells, UNWATCHED)?;
        dispatcher.pacer.submit(last)?;
        if batch.passes % 2 == 1 {
            cells.swap();
        }
        let expected = before.advance(rule, grid.edges, corner, batch.generations());
        ensure!(board_on(dispatcher, &cells)? == expected, "{:?} differs from the reference stepper on a {grid}", pass);
    }
    Ok(())
}

fn scratch_grids(hardware: Hardware, pass: Pass) -> Result<Vec<Grid>> {
    let Pass { lanes, words, group, ends, .. } = pass;
    let grid = |columns: u32, height: u32, edges: Edges| {
        let is_ragged = ends != Ends::Wrap || lanes == Lanes::Workgroup;
        let in_the_last_texel = if ends == Ends::Spliced { 21 } else { 5 };
        let width = columns * TEXEL - if is_ragged { TEXEL - in_the_last_texel } else { 0 };
        let [width, height] = [width, height].map(|side| side.next_multiple_of(pass.rule.space_period()).into());
        Ok(Grid { size: GridSize::new(width, height)?, edges })
    };
    let edges = match ends {
        Ends::Masked => Edges::Dead,
        _ if !pass.has_outer_rows => Edges::Wrap,
        _ if pass.depth > 1 && !pass.rule.is_isotropic() => Edges::Shifted(Axis::X, 3),
        Ends::Seam => Edges::Cross,
        _ => Edges::Klein(Axis::X, false),
    };
    let height = 7;
    match (lanes, hardware.subgroup_sizes) {
        (Lanes::Workgroup, _) => [Edges::Wrap, Edges::Dead].into_iter().map(|edges| grid(3, 7, edges)).collect(),
        (Lanes::Sparse, _) => Ok(vec![grid(4, 128, edges)?]),
        (Lanes::Subgroup, Some([fewest, most])) => {
            // One reaches into a second workgroup. Each of the others is just a subgroup round, and has no halo.
            let bridge = u32::from(matches!(ends, Ends::Seam | Ends::Spliced));
            let closed = (fewest.ilog2()..=most.ilog2()).map(|power| (1 << power) * words / 4 - bridge);
            let narrowest = 1 + u32::from(ends == Ends::Spliced);
            let widths = [group.min(128) + 1].into_iter().chain(closed.filter(|&columns| columns >= narrowest));
            widths.map(|columns| grid(columns, height, edges)).collect()
        }
        _ => Ok(vec![grid(6, height, edges)?]),
    }
}
