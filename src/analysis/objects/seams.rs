//! Lays the cells on both sides of a joined edge out flat, as they are seen from within the grid.

use std::collections::hash_map::Entry;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::engine::Inspect;
use crate::life::{CellList, Grid, Point, Rect, TreeBuilder};
use crate::support::Watch;

/// Adds the cells that are seen in a region, which may reach any distance beyond the edges.
pub(super) fn unfold(cells: &mut dyn Inspect, region: Rect, flat: &mut TreeBuilder, watch: Watch) -> Result<()> {
    let grid = cells.info().grid;
    let own = grid.room_along(region);
    let size = [own.width, own.height];
    let copies = |axis: usize| {
        let [first, last] = [region.along(axis)[0], region.along(axis)[1] - 1];
        (first - own.along(axis)[0]).div_euclid(size[axis])..=(last - own.along(axis)[0]).div_euclid(size[axis])
    };
    // A small grid is seen many times over.
    let mut read = FxHashMap::default();
    for copy in copies(1).flat_map(|down| copies(0).map(move |across| [across, down])) {
        let whole = own.shifted(Point::new(copy[0] * size[0], copy[1] * size[1]));
        let part = whole.intersection(region).expect("the copy is in the region");
        let source = |place: Point| {
            let [x, y] = grid.edges.cell_in_copy(size, copy, [place.x - whole.x, place.y - whole.y])?;
            Some(own.corner().offset(x, y))
        };
        let Some((first, last)) = source(part.corner()).zip(source(part.end().offset(-1, -1))) else { continue };
        let sources = Rect::spanning(first, last);
        let pieces = if own.contains(sources) { vec![sources] } else { wrapped(grid, sources) };
        for piece in pieces {
            let found = match read.entry(piece) {
                Entry::Occupied(found) => found.into_mut(),
                Entry::Vacant(unread) => unread.insert(CellList::of(&cells.pattern(piece, watch)?)),
            };
            for cell in found.iter() {
                let in_grid = [piece.x - own.x + i64::from(cell.x), piece.y - own.y + i64::from(cell.y)];
                let [x, y] = grid.edges.place_in_copy(size, copy, in_grid).expect("the copy exists");
                flat.add(whole.corner().offset(x, y), 1, cell.state)?;
            }
        }
    }
    Ok(())
}

/// The parts of a rectangle that a shift has moved over an edge.
fn wrapped(grid: Grid, rect: Rect) -> Vec<Rect> {
    Grid::torus(grid.size).pieces(rect).into_iter().map(|piece| piece.rect).collect()
}
