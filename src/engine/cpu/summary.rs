//! What a count needs to know of one tile.

use std::hash::BuildHasher;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rustc_hash::FxBuildHasher;

use super::tile::{Place, Plane};
use crate::life::Rect;

#[derive(Clone, Copy)]
pub(super) struct TileSummary {
    /// A hash of the cells and their places in the tile.
    hash: u64,
    pub population: u16,
    /// The first and the last of the rows that have cells, and of the bits. The first row is past the last if none has.
    rows: [u8; 2],
    bits: [u8; 2],
}

impl TileSummary {
    pub const EMPTY: Self = Self { hash: 0, population: 0, rows: [1, 0], bits: [1, 0] };

    /// Under History and Super only the odd states count toward the population.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, planes: &[Plane], counts_odd_states: bool) -> Self {
        let occupied = Plane::any_of(planes);
        let mut used_rows = 0;
        for (index, rows) in occupied.0.as_chunks().0.iter().enumerate() {
            used_rows |= (!u64x8::load_array_ref(simd, rows).simd_eq(0)).to_bitmask() << (8 * index);
        }
        if used_rows == 0 {
            return Self::EMPTY;
        }
        let first = used_rows.trailing_zeros() as usize;
        let last = used_rows.ilog2() as usize;
        let counted = if counts_odd_states { &planes[0] } else { &occupied };
        let mut columns = 0;
        let mut hash = 0u64;
        let mut population = 0;
        for row in first..=last {
            columns |= occupied.0[row];
            population += counted.0[row].count_ones() as u16;
            for (bit, plane) in planes.iter().enumerate() {
                // A row leaves its lowest and its highest bits free to say which row it is.
                hash = hash.wrapping_add(mixed(plane.0[row] | row as u64 | (bit as u64) << 60));
            }
        }
        Self {
            hash,
            population,
            rows: [first as u8, last as u8],
            bits: [columns.trailing_zeros() as u8, columns.ilog2() as u8],
        }
    }

    pub fn bounds(self, place: Place) -> Option<Rect> {
        let corner = |end: usize| place.cell(self.rows[end].into(), self.bits[end].into());
        (self.rows[0] <= self.rows[1]).then(|| Rect::spanning(corner(0), corner(1)))
    }

    /// The tile's share of the world's hash. The shares are added up, so the order of the tiles does not matter.
    pub fn hash(self, place: Place) -> u64 {
        mixed(self.hash ^ mixed(FxBuildHasher.hash_one(place)))
    }
}

#[inline(always)]
fn mixed(word: u64) -> u64 {
    let product = u128::from(word ^ 0x9e37_79b9_7f4a_7c15) * u128::from(word.rotate_left(32) ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}
