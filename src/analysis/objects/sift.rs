//! A tree's share of a census. It finds the leaders as `shaders/census/leaders.wgsl` does, and leaves every
//! cluster to the host.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::engine::{SIFTING_MARGIN, SIFTING_REACH, SiftedTile};
use crate::life::{Cell, LEAF_LEVEL, Point, Quadtree, Rect, RowStepper, Rule, columns_of};
use crate::support::{Watch, grouped};

const TILE_LEVEL: u8 = 10;
const SIDE: u32 = 1 << TILE_LEVEL;
const FRAMED_SIDE: usize = (SIDE + 2 * SIFTING_MARGIN) as usize;
/// About a quarter of an hour's work.
const MOST_TILES: usize = 1 << 18;
/// An envelope reaches this far beyond the cells, and a leader depends on the envelope as far again.
const SPREAD: u32 = 2;

pub(super) fn sift(
    tree: &Quadtree,
    rule: Rule,
    watch: Watch,
    sink: &mut dyn FnMut(SiftedTile) -> Result<()>,
) -> Result<()> {
    let mut tiles = BTreeSet::new();
    tree.squares(TILE_LEVEL, Rect::PLANE, |_, place| {
        watch(0.0)?;
        ensure!(
            tiles.len() < MOST_TILES,
            "a census covers at most {} squares of {SIDE}x{SIDE} with cells in them; select a part",
            grouped(MOST_TILES as u64)
        );
        let envelope = tree.inside(place).bounds().expect("it has cells").padded(SPREAD);
        let near = (0..9).map(|at| place.shifted(Point::new((at % 3 - 1) << TILE_LEVEL, (at / 3 - 1) << TILE_LEVEL)));
        tiles.extend(near.filter(|near| near.intersection(envelope).is_some()).map(|near| (near.y, near.x)));
        Ok(())
    })?;
    let stepper = RowStepper::new(rule.transitions().context("this rule has no census")?);
    for (done, &(y, x)) in tiles.iter().enumerate() {
        watch(done as f64 / tiles.len() as f64)?;
        let mut tile = copy(tree, Rect::new(Point::new(x, y), SIDE, SIDE).padded(SIFTING_MARGIN))?;
        tile.leftovers = leaders(&tile, &stepper, rule.joins_corners());
        sink(tile)?;
    }
    Ok(())
}

fn copy(tree: &Quadtree, frame: Rect) -> Result<SiftedTile> {
    let mut cells = vec![0; FRAMED_SIDE * FRAMED_SIDE / 128];
    tree.squares(LEAF_LEVEL, frame, |leaf, place| {
        let (x, top) = ((place.x - frame.x) as usize, (place.y - frame.y) as usize);
        for (row, y) in leaf.iter().flat_map(|leaf| leaf.occupied()).zip(top..) {
            cells[(y * FRAMED_SIDE + x) / 128] |= u128::from(row) << (x % 128);
        }
        anyhow::Ok(())
    })?;
    Ok(SiftedTile { corner: frame.corner(), size: [SIDE; 2], small: Vec::new(), leftovers: Vec::new(), cells })
}

/// The cells of the envelope that have none near them earlier in reading order.
fn leaders(tile: &SiftedTile, stepper: &RowStepper, joins_corners: bool) -> Vec<Cell> {
    const HALO: usize = 2 * SPREAD as usize;
    let searched = (SIFTING_MARGIN - SIFTING_REACH) as usize..FRAMED_SIDE - (SIFTING_MARGIN - SIFTING_REACH) as usize;
    let step = |rows: &[u128]| -> Vec<u128> {
        let inner = rows.array_windows().map(|&three| if three == [0; 3] { 0 } else { stepper.step(three) });
        [0].into_iter().chain(inner).chain([0]).collect()
    };
    let mut leaders = Vec::new();
    for left in searched.clone().step_by(128 - 2 * HALO) {
        let now: Vec<u128> = (0..FRAMED_SIDE).map(|y| tile.row((left - HALO) as i32, y as i32)).collect();
        let next = step(&now);
        let later = step(&next);
        let envelope = |y: usize| now[y] | next[y] | later[y];
        let (within_one, two_away) = (|row: u128| row << 1 | row | row >> 1, |row: u128| row << 2 | row >> 2);
        for y in searched.clone().filter(|&y| envelope(y) != 0) {
            let (own, above, far_above) = (envelope(y), envelope(y - 1), envelope(y - 2));
            let corners = if joins_corners { two_away(far_above) } else { 0 };
            let earlier = own << 1 | own << 2 | within_one(above | far_above) | two_away(above) | corners;
            let columns = columns_of((own & !earlier) << HALO >> (2 * HALO)).map(|column| left + column as usize);
            leaders.extend(columns.filter(|x| searched.contains(x)).map(|x| Cell::live(x as i32, y as i32)));
        }
    }
    leaders
}
