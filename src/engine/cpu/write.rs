//! Puts cells into a tiled world. What lies across a seam wraps round, and what lies beyond a dead edge is left out.

use anyhow::Result;
use fearless_simd::{Level, dispatch};

use super::seams::pieces;
use super::threads::map_all;
use super::tile::{MARGIN, Place, Plane, SIDE, set_state, state_at};
use super::tiled_world::TiledWorld;
use crate::life::{
    Cells, Conversion, LEAF_LEVEL, Node, Pattern, Piece, Point, Quadtree, Rect, ShapedSoup, Soup, set_bits,
};
use crate::support::{Cancelled, UNWATCHED, Watch};

/// Drawing a tile of soup takes about as long as this many passes over it.
const WORK_OF_A_SOUP: usize = 10;

pub(super) fn clear(world: &mut TiledWorld, rect: Rect) {
    for Piece { rect, .. } in pieces(world.info.grid, rect) {
        for (id, place) in world.store.index.all_in(rect) {
            let part = place.overlap(rect);
            let planes = world.cells_mut(id);
            for row in part.rows {
                set_state(planes, row, part.columns, 0);
            }
        }
    }
}

/// Gives a rectangle the cells that a soup has there.
pub(super) fn fill(world: &mut TiledWorld, rect: Rect, soup: Soup, watch: Watch) -> Result<(), Cancelled> {
    let states = world.info.rule.soup_states();
    let bits = world.store.present.bits;
    fill_with(world, rect, watch, |place| {
        if states > 1 {
            return tile_of(bits, place, |cell| soup.state(cell, states));
        }
        let mut planes = vec![Plane::EMPTY; bits];
        dispatch!(Level::new(), _ => {
            for (row, cells) in planes[0].0.iter_mut().enumerate() {
                *cells = soup.live_cells::<SIDE>(place.cell(row, MARGIN as u32)) << MARGIN;
            }
        });
        planes
    })
}

pub(super) fn seed(world: &mut TiledWorld, shaped: &ShapedSoup, watch: Watch) -> Result<(), Cancelled> {
    if shaped.shape.is_plain() {
        return fill(world, shaped.filled, shaped.soup, watch);
    }
    let states = world.info.rule.soup_states();
    let bits = world.store.present.bits;
    fill_with(world, shaped.filled, watch, |place| tile_of(bits, place, |cell| shaped.state(cell, states)))
}

fn tile_of(bits: usize, place: Place, state: impl Fn(Point) -> u8) -> Vec<Plane> {
    let mut planes = vec![Plane::EMPTY; bits];
    for (row, bit) in (0..SIDE).flat_map(|row| (MARGIN..MARGIN + SIDE).map(move |bit| (row, bit as u32))) {
        set_state(&mut planes, row, 1 << bit, state(place.cell(row, bit)));
    }
    planes
}

fn fill_with(
    world: &mut TiledWorld,
    rect: Rect,
    watch: Watch,
    tile: impl Fn(Place) -> Vec<Plane> + Sync + Send,
) -> Result<(), Cancelled> {
    for Piece { rect, .. } in pieces(world.info.grid, rect) {
        let mut unfilled = Place::all_in(rect);
        let all = Place::count_in(rect) as usize;
        world.store.reserve(all.saturating_sub(world.store.index.len()));
        for done in (0..all).step_by(512) {
            watch(done as f64 / all as f64)?;
            let places = Vec::from_iter(unfilled.by_ref().take(512));
            for (place, drawn) in places.iter().zip(map_all(&places, WORK_OF_A_SOUP, |&place| tile(place))) {
                let part = place.overlap(rect);
                for (plane, drawn) in world.cells_at(*place).iter_mut().zip(drawn) {
                    for row in part.rows.clone() {
                        plane.0[row] ^= (plane.0[row] ^ drawn.0[row]) & part.columns;
                    }
                }
            }
        }
    }
    Ok(())
}

/// Adds cells with their origin at `at`.
pub(super) fn add(world: &mut TiledWorld, cells: &Cells, at: Point, watch: Watch) -> Result<()> {
    match cells {
        Cells::Spans(pattern) => Ok(stamp(world, pattern, at, |state| state, watch)?),
        Cells::Tree { tree } => {
            let Some(bounds) = tree.bounds() else { return Ok(()) };
            for Piece { rect, source } in pieces(world.info.grid, bounds.shifted(at)) {
                let part = tree.inside(Rect::new(source.offset(-at.x, -at.y), rect.width, rect.height));
                add_tree(world, &part.shifted(at.offset(rect.x - source.x, rect.y - source.y))?, watch)?;
            }
            Ok(())
        }
    }
}

pub(super) fn erase(world: &mut TiledWorld, pattern: &Pattern, at: Point) {
    stamp(world, pattern, at, |_| 0, UNWATCHED).expect("nothing cancels it");
}

/// Where a pattern has a cell, writes the state that `ink` gives for it.
pub(super) fn stamp(
    world: &mut TiledWorld,
    pattern: &Pattern,
    at: Point,
    ink: impl Fn(u8) -> u8,
    watch: Watch,
) -> Result<(), Cancelled> {
    let Some(bounds) = pattern.bounds() else { return Ok(()) };
    for Piece { rect, source } in pieces(world.info.grid, bounds.shifted(at)) {
        let origin = at.offset(rect.x - source.x, rect.y - source.y);
        for (span, index) in pattern.spans().zip(0usize..) {
            if index.is_multiple_of(1 << 14) {
                watch(f64::from(span.y) / bounds.end().y as f64)?;
            }
            let Some(run) = Rect::new(origin.offset(span.x, span.y), span.length, 1).intersection(rect) else {
                continue;
            };
            for place in Place::all_in(run) {
                let part = place.overlap(run);
                set_state(world.cells_at(place), part.rows.start, part.columns, ink(span.state));
            }
        }
    }
    Ok(())
}

/// Adds the cells of a tree that lies within the grid.
fn add_tree(world: &mut TiledWorld, tree: &Quadtree, watch: Watch) -> Result<(), Cancelled> {
    tree.squares(LEAF_LEVEL, Rect::PLANE, |leaf, square| {
        watch(0.0)?;
        let place = Place::of(square.corner());
        let occupied = leaf.as_deref().map(Node::occupied).unwrap_or_default();
        let part = place.overlap(square);
        let planes = world.cells_at(place);
        let placed = |row: u16| u64::from(row) << part.columns.trailing_zeros();
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (y, cells) in Node::plane_of(leaf, bit).into_iter().enumerate() {
                let row = &mut plane.0[part.rows.start + y];
                *row = *row & !placed(occupied[y]) | placed(cells);
            }
        }
        Ok(())
    })
}

/// Fills an empty world with those cells of another that lie in its grid, converted to its rule.
pub(super) fn copy(world: &mut TiledWorld, old: &TiledWorld, within: Rect) {
    let conversion = Conversion::between(old.info.rule, world.info.rule);
    for (id, place) in old.store.index.all_in(within).into_iter().filter(|&(id, _)| !old.store.present.is_empty(id)) {
        let from = old.store.present.cells(id);
        let part = place.overlap(within);
        let to = world.cells_at(place);
        let occupied = Plane::any_of(from);
        for row in part.rows {
            if conversion == Conversion::All {
                for (to, from) in to.iter_mut().zip(from) {
                    to.0[row] = from.0[row] & part.columns;
                }
                continue;
            }
            for bit in set_bits((occupied.0[row] & part.columns).into()) {
                set_state(to, row, 1 << bit, conversion.apply(state_at(from, row, bit)));
            }
        }
    }
}
