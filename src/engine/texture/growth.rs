//! When, and by how much, the textures grow in an endless direction before the pattern can reach their edge.
//!
//! Growth is decided at fixed generations, so the size does not depend on how an advance was cut into pieces.

use anyhow::{Result, ensure};

use super::extent::Extent;

use crate::engine::messages::WorldInfo;
use crate::life::{Ending, Generation, GridSize, Point, Rect};

/// How far a pattern can spread between two checks. It is a multiple of every depth of pass, so that stopping wastes nothing.
const REACH: u64 = 96;
/// The cells that are still left between the pattern and the edge at the next check.
const SPARE: u64 = 32;
/// The textures move to the cells, if reaching them would add more than this to twice their length.
const MAX_WASTED: i64 = 8192;
/// The textures move by multiples of this, which keeps texels and every tenth grid line in their places.
const STRIDE: i64 = 640;

/// The generations between checks, and the cells that a pattern can spread in each.
fn pace(info: WorldInfo) -> (u64, u64) {
    let range = u64::from(info.rule.range());
    ((REACH / range).max(1), range)
}

fn endless_axes(extent: Extent) -> impl Iterator<Item = usize> {
    (0..2).filter(move |&axis| extent.grid.edges.endings()[axis] == Ending::Endless)
}

/// The least room between a rectangle and the ends of the textures, which is negative if it reaches beyond them.
pub(super) fn margin(extent: Extent, rect: Rect) -> i64 {
    let along = |axis: usize| {
        let [start, end] = extent.rect().along(axis);
        let [from, to] = rect.along(axis);
        from.saturating_sub(start).min(end.saturating_sub(to))
    };
    endless_axes(extent).map(along).fold(i64::MAX, i64::min)
}

/// The room that cells within `bounds` need until the next check.
pub(super) fn room_for(bounds: Rect, info: WorldInfo) -> Rect {
    let (interval, range) = pace(info);
    bounds.padded(((interval - info.generation % interval) * range + SPARE) as u32)
}

/// When cells within `bounds`, which have their room, must be looked at again.
pub(super) fn next_check(extent: Extent, bounds: Rect, info: WorldInfo) -> Generation {
    let (interval, range) = pace(info);
    (info.generation + (margin(extent, bounds) as u64 - SPARE) / range) / interval * interval
}

/// An extent that holds `rect`, and may hold nothing else. A side grows by half at least, so that it seldom has to.
pub(super) fn grown(mut extent: Extent, rect: Rect) -> Result<Extent> {
    ensure!(Rect::PLANE.contains(rect), Rect::beyond_the_plane());
    let mut sides = extent.grid.size.sides().map(i64::from);
    let mut centre = [extent.centre.x, extent.centre.y];
    for axis in endless_axes(extent) {
        let [from, to] = rect.along(axis);
        let side_round = |centre: i64| 2 * (centre - from).max(to - centre).min(1 << 40);
        if side_round(centre[axis]) >= sides[axis].max(2 * (to - from).min(1 << 40) + MAX_WASTED) {
            centre[axis] = from.midpoint(to) / STRIDE * STRIDE;
        }
        if side_round(centre[axis]) >= sides[axis] {
            sides[axis] = (side_round(centre[axis]).max(sides[axis] * 3 / 2) as u64).next_multiple_of(256) as i64;
        }
    }
    extent.grid.size = GridSize::new(sides[0] as u64, sides[1] as u64)?;
    Ok(Extent { centre: Point::new(centre[0], centre[1]), ..extent })
}
