//! When, and by how much, the textures grow in an endless direction before the pattern can reach their edge.
//!
//! Growth is decided at fixed generations, so the size does not depend on how an advance was cut into pieces.

use anyhow::Result;

use crate::engine::messages::Position;
use crate::life::{Ending, Generation, Grid, GridSize, Rect};

/// How far a pattern can spread between two checks. It is a multiple of every depth of pass, so that stopping wastes nothing.
const REACH: u64 = 96;
/// The cells that are still left between the pattern and the edge at the next check.
const SPARE: u64 = 32;

/// The generations between checks, and the cells that a pattern can spread in each.
fn pace(position: Position) -> (u64, u64) {
    let range = u64::from(position.rule.range());
    ((REACH / range).max(1), range)
}

fn endless_axes(grid: Grid) -> impl Iterator<Item = usize> {
    (0..2).filter(move |&axis| grid.edges.endings()[axis] == Ending::Endless)
}

/// The least room between a rectangle and the ends of the textures, which is negative if it reaches beyond them.
pub(super) fn margin(extent: Grid, rect: Rect) -> i64 {
    let along = |axis: usize| {
        let ([start, end], [from, to]) = (extent.rect().along(axis), rect.along(axis));
        from.saturating_sub(start).min(end.saturating_sub(to))
    };
    endless_axes(extent).map(along).fold(i64::MAX, i64::min)
}

/// The room that cells within `bounds` need until the next check.
pub(super) fn room_for(bounds: Rect, position: Position) -> Rect {
    let (interval, range) = pace(position);
    bounds.padded(((interval - position.generation % interval) * range + SPARE) as u32)
}

/// When cells within `bounds`, which have their room, must be looked at again.
pub(super) fn next_check(extent: Grid, bounds: Rect, position: Position) -> Generation {
    let (interval, range) = pace(position);
    (position.generation + (margin(extent, bounds) as u64 - SPARE) / range) / interval * interval
}

/// A size that holds `rect`. A side grows by half at least, so that it seldom has to.
pub(super) fn grown(extent: Grid, rect: Rect) -> Result<GridSize> {
    let mut sides = [extent.size.width(), extent.size.height()].map(u64::from);
    for axis in endless_axes(extent) {
        let needed = rect.along(axis).map(i64::unsigned_abs).into_iter().fold(0, u64::max).min(1 << 40) * 2;
        if needed >= sides[axis] {
            sides[axis] = needed.max(sides[axis] * 3 / 2).next_multiple_of(256);
        }
    }
    GridSize::new(sides[0], sides[1])
}
