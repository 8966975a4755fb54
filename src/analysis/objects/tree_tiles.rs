//! Cuts a tree into the tiles of a census, where there is no GPU to do that.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::cluster_sorter::ClusterSorter;
use crate::engine::{CENSUS_MARGIN, CensusTile};
use crate::life::{LEAF_LEVEL, Point, Quadtree, Rect, Rule};
use crate::support::{Watch, grouped, working_cores};

const TILE_LEVEL: u8 = 10;
const SIDE: i64 = 1 << TILE_LEVEL;
/// So many tiles take about a quarter of an hour.
const MAX_TILES: usize = 1 << 18;
/// Where there are cells all over, tiles are up to this wide, so that less is spent on their margins.
const LONGEST_SIDE: i64 = 4096;
/// An envelope reaches this far beyond the cells.
const SPREAD: u32 = 2;

/// Gives `sink` the sorted tiles of a tree. Only the clusters whose leaders lie in `area` are counted.
pub(super) fn sort_tree_clusters(
    tree: &Quadtree,
    area: Rect,
    rule: Rule,
    watch: Watch,
    sink: &mut dyn FnMut(CensusTile) -> Result<()>,
) -> Result<()> {
    let corners = corners_of_tiles(tree, watch)?.into_iter();
    let mut tiles =
        Vec::from_iter(corners.filter_map(|(y, x)| Rect::new(Point::new(x, y), SIDE, SIDE).intersection(area)));
    let covered = tree.bounds().and_then(|bounds| bounds.padded(SPREAD).intersection(area));
    if let Some(covered) = covered.filter(|covered| covered.area() <= tiles.iter().map(|tile| tile.area()).sum()) {
        tiles = cut_evenly(covered);
    }
    let mut sorter = ClusterSorter::new(rule);
    for (done, &rect) in tiles.iter().enumerate() {
        watch(done as f64 / tiles.len() as f64)?;
        let mut tile = copy(tree, rect)?;
        sorter.sort(&mut tile);
        sink(tile)?;
    }
    Ok(())
}

/// Cuts an area into two tiles for each thread, if they can be of a good size.
fn cut_evenly(area: Rect) -> Vec<Rect> {
    let longest = ((area.area() / (2 * working_cores() as u128)).isqrt() as i64).clamp(SIDE, LONGEST_SIDE);
    let cuts = |axis: usize| {
        let [start, end] = area.along(axis);
        let parts = (end - start + longest - 1) / longest;
        (0..parts).map(move |part| [part, part + 1].map(|cut| start + (end - start) * cut / parts))
    };
    cuts(1).flat_map(|rows| cuts(0).map(move |columns| Rect::of_axes([columns, rows]))).collect()
}

/// The corners, as y and x, of the squares that have some of the envelope.
fn corners_of_tiles(tree: &Quadtree, watch: Watch) -> Result<BTreeSet<(i64, i64)>> {
    let mut corners = BTreeSet::new();
    tree.squares(TILE_LEVEL, Rect::PLANE, |_, place| {
        watch(0.0)?;
        ensure!(
            corners.len() < MAX_TILES,
            "a census covers at most {} squares of {SIDE}x{SIDE} with cells in them; select a part",
            grouped(MAX_TILES as u64)
        );
        let envelope = tree.inside(place).bounds().expect("it has cells").padded(SPREAD);
        let near = (0..9).map(|at| place.shifted(Point::new((at % 3 - 1) * SIDE, (at / 3 - 1) * SIDE)));
        corners.extend(near.filter(|near| near.intersection(envelope).is_some()).map(|near| (near.y, near.x)));
        Ok(())
    })?;
    Ok(corners)
}

fn copy(tree: &Quadtree, rect: Rect) -> Result<CensusTile> {
    let frame = rect.padded(CENSUS_MARGIN);
    let words = (frame.width as usize).div_ceil(128);
    let mut cells = vec![0; words * frame.height as usize];
    tree.squares(LEAF_LEVEL, frame, |leaf, place| {
        // A leaf that crosses the western edge loses its first cells.
        let x = (place.x - frame.x).max(0) as usize;
        let lost = (frame.x - place.x).max(0);
        let rows = leaf.iter().flat_map(|leaf| leaf.occupied()).zip(place.y - frame.y..);
        for (row, y) in rows.filter(|(_, y)| (0..frame.height).contains(y)) {
            let row = u128::from(row >> lost);
            let words = &mut cells[y as usize * words..][..words];
            words[x / 128] |= row << (x % 128);
            if let Some(next) = words.get_mut(x / 128 + 1) {
                *next |= row.unbounded_shr(128 - x as u32 % 128);
            }
        }
        anyhow::Ok(())
    })?;
    Ok(CensusTile { corner: frame.corner(), size: rect.small_sides(), small: Vec::new(), leftovers: Vec::new(), cells })
}
