//! When, and by how much, the textures of an open plane grow before its pattern can reach their edge.
//!
//! Growth is decided at fixed generations, so the size does not depend on how an advance was cut into pieces.

use anyhow::Result;

use crate::life::{Generation, Grid, GridSize, Rect};

/// A multiple of every depth of pass, so that stopping here wastes nothing.
const INTERVAL: u64 = 96;
/// The cells that are still left between the pattern and the edge at the next check.
const SPARE: u64 = 32;

/// The room that cells within `bounds` need until the next check.
pub(super) fn room_for(bounds: Rect, now: Generation) -> Rect {
    bounds.padded((INTERVAL - now % INTERVAL + SPARE) as u32)
}

/// When cells within `bounds`, which have their room, must be looked at again.
pub(super) fn next_check(grid: Grid, bounds: Rect, now: Generation) -> Generation {
    // Nothing moves faster than a cell a generation, so earlier checks would find room.
    (now + grid.rect().margin_round(bounds) as u64 - SPARE) / INTERVAL * INTERVAL
}

/// A size that holds `rect`. A side grows by half at least, so that it seldom has to.
pub(super) fn grown(size: GridSize, rect: Rect) -> Result<GridSize> {
    let side = |side: u32, from: i64, to: i64| {
        let (side, needed) = (u64::from(side), from.unsigned_abs().max(to.unsigned_abs()).min(1 << 40) * 2);
        if needed < side { side } else { needed.max(side * 3 / 2).next_multiple_of(256) }
    };
    GridSize::new(side(size.width(), rect.x, rect.end().x), side(size.height(), rect.y, rect.end().y))
}
