//! The height of the land: layers of smooth noise that wrap round the grid. `shaders/edit/islands.wgsl` is its twin.

use super::uniform::mix;
use crate::life::GridSize;

/// The hills of the first layer across the shorter side. Each further layer has twice as many.
const HILLS: u32 = 3;
/// About the width of the smallest hills, in cells.
const FINEST: u32 = 16;
/// The density rises to a quarter of the full by the first of these heights, and to all of it by the second.
const SHORE: i32 = 3000;
const SUMMIT: i32 = 32_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Islands {
    pub hills: [u32; 2],
    pub layers: u32,
    /// The height is the same over square blocks whose side is 2 to this power.
    pub block_bits: u32,
}

impl Islands {
    pub(super) fn new(size: GridSize) -> Self {
        let shorter = size.width().min(size.height());
        Self {
            hills: [size.width(), size.height()].map(|side| (HILLS * side / shorter).min(48)),
            layers: (shorter / (HILLS * FINEST)).max(1).ilog2().min(13) + 1,
            block_bits: shorter.ilog2().clamp(11, 14) - 10,
        }
    }

    /// The share of the density at a place, from 0 at sea to 256 inland. `place` is in 2^-32 of the grid's sides.
    pub(super) fn level(self, key: u32, place: [u32; 2]) -> u32 {
        let mut height = 0;
        let mut weight = 180;
        for layer in 0..self.layers {
            height += (self.noise(mix(key.wrapping_add(layer)), layer, place) * weight) >> 8;
            weight = if layer == 0 { 256 } else { weight * 5 / 8 };
        }
        let rise = |top: i32, share: i32| height.clamp(0, top) * share / top;
        (rise(SHORE, 48) + rise(SUMMIT, 208)) as u32
    }

    /// The height of one layer, from -32768 to 32767.
    fn noise(self, key: u32, layer: u32, place: [u32; 2]) -> i32 {
        // Each layer is shifted, so that no two have their hills in the same rows.
        let [(columns, across), (rows, down)] = [(0, key), (1, mix(key))].map(|(axis, shift): (usize, u32)| {
            let at = (place[axis].wrapping_add(shift) >> 8) * self.hills[axis];
            let hill = at >> (24 - layer);
            let part = (at >> (16 - layer)) & 255;
            ([hill, (hill + 1) % (self.hills[axis] << layer)], (part * part * (768 - 2 * part)) >> 16)
        });
        let blend = |[near, far]: [u32; 2], share: u32| (near * (256 - share) + far * share) >> 8;
        let along = |row: u32| blend(columns.map(|column| mix(mix(row ^ key).wrapping_add(column)) >> 16), across);
        blend(rows.map(along), down) as i32 - 32768
    }
}
