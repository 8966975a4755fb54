//! Gets the cells out of a tiled world: as a count, as spans and as a tree.

use anyhow::{Result, ensure};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::seams::pieces;
use super::store::{TileId, TileStore};
use super::summary::TileSummary;
use super::tile::{MARGIN, Place, Plane, SIDE, state_at};
use super::tiled_world::TiledWorld;
use crate::engine::messages::Count;
use crate::life::{LeafRows, Node, Piece, Point, Quadtree, Rect, Span};
use crate::support::{Cancelled, Watch};

/// A tile's planes without the cells that lie outside a rectangle.
fn masked(store: &TileStore, (id, place): (TileId, Place), rect: Rect) -> Vec<Plane> {
    let part = place.overlap(rect);
    let row = |plane: &Plane, row: usize| if part.rows.contains(&row) { plane.0[row] & part.columns } else { 0 };
    store.present.cells(id).iter().map(|plane| Plane(std::array::from_fn(|y| row(plane, y)))).collect()
}

pub(super) fn count(world: &mut TiledWorld, within: Option<Rect>) -> Count {
    dispatch!(Level::new(), simd => count_with(simd, world, within))
}

#[inline(always)]
fn count_with<S: Simd>(simd: S, TiledWorld { info, store, .. }: &mut TiledWorld, within: Option<Rect>) -> Count {
    let mut count = Count { generation: info.generation, population: 0, bounds: None, hash: 0 };
    let mut add = |summary: TileSummary, place: Place, moved: Point| {
        if let Some(bounds) = summary.bounds(place).map(|bounds| bounds.shifted(moved)) {
            count.population += u128::from(summary.population);
            count.bounds = Some(count.bounds.map_or(bounds, |earlier| earlier.union(bounds)));
            count.hash = count.hash.wrapping_add(summary.hash(place));
        }
    };
    let has_marks = info.rule.has_marks();
    let present = &mut store.present;
    let Some(within) = within else {
        for (id, place) in store.index.all() {
            let summary = match present.summaries[id as usize] {
                Some(summary) => summary,
                None => TileSummary::of(simd, present.cells(id), has_marks),
            };
            present.summaries[id as usize] = Some(summary);
            add(summary, place, Point::default());
        }
        return count;
    };
    for Piece { rect, source } in pieces(info.grid, within) {
        for (id, place) in store.index.all_in(rect) {
            let summary = match store.present.summaries[id as usize] {
                Some(summary) if rect.contains(place.rect()) => summary,
                _ => TileSummary::of(simd, &masked(store, (id, place), rect), has_marks),
            };
            add(summary, place, source.offset(-rect.x, -rect.y));
        }
    }
    count
}

/// Gives `sink` the spans of a rectangle in reading order, counted from its corner.
pub(super) fn read(
    world: &TiledWorld,
    within: Rect,
    watch: Watch,
    sink: &mut dyn FnMut(Span) -> Result<()>,
) -> Result<()> {
    ensure!(within.longer_side() <= u32::MAX.into(), "{}x{} cells are too many to list", within.width, within.height);
    let mut open: Option<Span> = None;
    for side_by_side in pieces(world.info.grid, within).chunk_by(|a, b| a.source.y == b.source.y) {
        let mut tiles = Vec::new();
        for piece in side_by_side {
            tiles.extend(world.store.index.all_in(piece.rect).into_iter().map(|(id, place)| (id, place, piece)));
        }
        tiles.sort_by_key(|(_, place, _)| place.row);
        for strip in tiles.chunk_by(|a, b| a.1.row == b.1.row) {
            let parts = Vec::from_iter(strip.iter().map(|&(id, place, Piece { rect, source })| {
                let first = place.cell(0, 0).offset(source.x - rect.x - within.x, source.y - rect.y - within.y);
                (world.store.present.cells(id), place.overlap(*rect), first)
            }));
            watch(parts[0].2.y.max(0) as f64 / within.height as f64)?;
            for (row, (planes, part, first)) in
                parts[0].1.rows.clone().flat_map(|row| parts.iter().map(move |part| (row, part)))
            {
                for (bit, length, state) in runs(planes, row, part.columns) {
                    let x = (first.x + i64::from(bit)) as u32;
                    let y = (first.y + row as i64) as u32;
                    match &mut open {
                        Some(span) if (span.y, span.end(), span.state) == (y, x, state) => span.length += length,
                        _ => open.replace(Span { x, y, length, state }).map_or(Ok(()), &mut *sink)?,
                    }
                }
            }
        }
    }
    open.map_or(Ok(()), sink)
}

/// The first bit, the length and the state of each run of like cells in some columns of a row.
fn runs(planes: &[Plane], row: usize, columns: u64) -> impl Iterator<Item = (u32, u32, u8)> {
    let mut unread = planes.iter().fold(0, |any, plane| any | plane.0[row]) & columns;
    std::iter::from_fn(move || {
        let first = (unread != 0).then(|| unread.trailing_zeros())?;
        let like_it = |plane: &Plane| if (plane.0[row] >> first) & 1 == 1 { plane.0[row] } else { !plane.0[row] };
        let length = (planes.iter().map(like_it).fold(unread, |alike, cells| alike & cells) >> first).trailing_ones();
        unread &= u64::MAX << (first + length);
        Some((first, length, state_at(planes, row, first)))
    })
}

/// The cells of a rectangle that crosses no seam.
pub(super) fn tree(world: &TiledWorld, within: Rect, watch: Watch) -> Result<Quadtree, Cancelled> {
    let store = &world.store;
    let mut leaves = Vec::new();
    let tiles = store.index.all_in(within);
    for (done, &(id, place)) in tiles.iter().enumerate() {
        watch(done as f64 / tiles.len() as f64)?;
        for (across, down) in (0..SIDE).step_by(16).flat_map(|x| (0..SIDE).step_by(16).map(move |y| (x, y))) {
            let mut bitmaps = [LeafRows::default(); 8];
            for (bitmap, plane) in bitmaps.iter_mut().zip(store.present.cells(id)) {
                *bitmap = std::array::from_fn(|y| (plane.0[down + y] >> (MARGIN + across)) as u16);
            }
            let corner = place.rect().corner().offset(across as i64, down as i64);
            leaves.extend(Node::leaf(&bitmaps[..store.present.bits]).map(|leaf| (corner, leaf)));
        }
    }
    Ok(Quadtree::of_leaves(leaves).inside(within))
}
