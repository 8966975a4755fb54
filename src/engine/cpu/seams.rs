//! Which cells of a grid are seen in a rectangle that reaches beyond its edges.

use crate::life::{Ending, Grid, Piece, Point, Rect};

/// Visits the parts of the grid that are seen, each with where. A small torus is seen many times over. Across a twisted
/// join only the nearest cells are found, since such a grid is stepped a generation at a time.
#[inline(always)]
pub(super) fn visit_seen(grid: Grid, within: Rect, mut visit: impl FnMut(Piece)) {
    visit_wrapped(grid, within, &mut visit);
    if !grid.edges.is_twisted() {
        return;
    }
    let Rect { x, y, width, height } = grid.rect();
    let end = grid.rect().end();
    let rows = [y - 1, end.y].map(|y| Rect { x: x - 1, y, width: width + 2, height: 1 });
    let columns = [x - 1, end.x].map(|x| Rect { x, y, width: 1, height });
    for line in rows.into_iter().chain(columns).filter_map(|line| line.intersection(within)) {
        for place in (0..line.width * line.height).map(|at| line.corner().offset(at % line.width, at / line.width)) {
            let cell = grid.source(place).expect("a twisted grid has no dead edge");
            visit(Piece { rect: Rect::new(cell, 1, 1), source: place });
        }
    }
}

/// The parts of a rectangle in which cells can be, each at most once, cut where the grid wraps. In reading order.
pub(super) fn pieces(grid: Grid, rect: Rect) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if let Some(part) = grid.possible_part(rect) {
        visit_wrapped(grid, part, &mut |piece| pieces.push(piece));
    }
    pieces
}

#[inline(always)]
fn visit_wrapped(grid: Grid, within: Rect, visit: &mut impl FnMut(Piece)) {
    for [y, seen_y, height] in stretches(grid, within, 1) {
        for [x, seen_x, width] in stretches(grid, within, 0) {
            visit(Piece { rect: Rect { x, y, width, height }, source: Point::new(seen_x, seen_y) });
        }
    }
}

/// Along one axis: where each stretch starts in the grid, where it is seen, and its length.
fn stretches(grid: Grid, within: Rect, axis: usize) -> impl Iterator<Item = [i64; 3]> {
    let [first, last] = grid.room().along(axis);
    let [mut seen, mut end] = within.along(axis);
    if grid.edges.endings()[axis] != Ending::Wraps {
        seen = seen.max(first);
        end = end.min(last);
    }
    std::iter::from_fn(move || {
        let start = if (first..last).contains(&seen) { seen } else { first + (seen - first).rem_euclid(last - first) };
        let length = (end - seen).min(last - start);
        seen += length;
        (length > 0).then_some([start, seen - length, length])
    })
}
