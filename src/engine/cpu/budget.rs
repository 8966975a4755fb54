//! Refuses a world that has more tiles than memory holds, before any of them is made.

use anyhow::{Result, ensure};

use super::store::TileStore;
use super::tile::{Place, SIDE};
use crate::engine::messages::TooLarge;
use crate::life::{Cells, GridSize, Point, Rect, Rule};
use crate::support::byte_size;

/// Tiles keep this far from the end of the open plane, which is further than cells get in one call of a step.
const SAFETY_MARGIN: i64 = 1 << 40;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub bytes: u64,
}

impl Budget {
    pub fn most_tiles(self, rule: Rule) -> u128 {
        // Their numbers have 32 bits, and one pass may add eight for each.
        u128::from(self.bytes / Self::bytes_of_a_tile(rule)).min(1 << 28)
    }

    fn bytes_of_a_tile(rule: Rule) -> u64 {
        TileStore::bytes_of_a_tile(rule.bit_planes() as usize) as u64
    }

    /// Refuses so many tiles, which lie within an area, if they do not fit.
    pub fn check(self, rule: Rule, tiles: u128, area: Rect) -> Result<()> {
        ensure!(
            Rect::PLANE.padded(-SAFETY_MARGIN).contains(area),
            "the cells lie too near the end of the open plane, 2^61 cells from the origin, for the CPU engine"
        );
        if tiles <= self.most_tiles(rule) {
            return Ok(());
        }
        // A grid may start anywhere in its first tile.
        let largest_side = (self.most_tiles(rule).isqrt() as u32).saturating_sub(1) * SIDE as u32;
        Err(TooLarge {
            size: GridSize::nearest_to(area),
            bytes: (tiles * u128::from(Self::bytes_of_a_tile(rule))).try_into().unwrap_or(u64::MAX),
            adapter: "the CPU engine".to_owned(),
            cause: format!("it may use {}", byte_size(self.bytes)),
            largest_side: Some(largest_side).filter(|&side| side > 0),
        }
        .into())
    }

    /// Refuses cells with their origin at `at`, if they do not fit beside the tiles that exist.
    pub fn check_cells(self, rule: Rule, existing: usize, cells: &Cells, at: Point) -> Result<()> {
        let Some(bounds) = cells.bounds().map(|bounds| bounds.shifted(at)) else { return Ok(()) };
        let most = self.most_tiles(rule);
        let mut tiles = Place::count_in(bounds).min(cells.population());
        if tiles > most && cells.population() <= most * (SIDE * SIDE) as u128 {
            tiles = tiles.min(scattered_tiles(cells, most));
        }
        self.check(rule, existing as u128 + tiles, bounds)
    }
}

/// About how many tiles some cells touch. It stops counting past `most`.
fn scattered_tiles(cells: &Cells, most: u128) -> u128 {
    match cells {
        Cells::Spans(pattern) => pattern.spans().map(|span| 1 + u128::from(span.length) / SIDE as u128).sum(),
        Cells::Tree { tree } => {
            let mut tiles = 0;
            // A square of 64 by 64 covers nearly two.
            let counted = tree.squares(6, Rect::PLANE, |_, _| {
                tiles += 2;
                if tiles > most { Err(()) } else { Ok(()) }
            });
            counted.map_or(most + 1, |()| tiles)
        }
    }
}
