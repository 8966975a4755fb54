//! Keeps track of a moving pattern among other cells.

use anyhow::{Context, Result};

use crate::engine::Inspect;
use crate::life::{Conversion, Rect};
use crate::support::Watch;

/// A followed pattern is looked for within this many cells of where it was, so it must be looked
/// for after at most as many generations.
pub(crate) const FOLLOW_STRIDE: u32 = 8;

/// The bounds of the cells in a rectangle, to be followed from there.
pub(crate) fn start_following(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Rect> {
    live_bounds(cells, rect, watch)?
        .context("there is nothing to follow; select a ship, or bring it to the middle of the view")
}

/// Where the pattern is now, unless it is gone.
pub(crate) fn keep_following(cells: &mut dyn Inspect, last_seen: Rect, watch: Watch) -> Result<Option<Rect>> {
    live_bounds(cells, last_seen.padded(FOLLOW_STRIDE), watch)
}

/// Under History and Super, the trail that a ship leaves is no part of it.
pub(crate) fn live_bounds(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Option<Rect>> {
    let rule = cells.info().rule;
    if !rule.has_marks() {
        return Ok(cells.count(Some(rect), watch)?.bounds);
    }
    let live = cells.tree(Some(rect), watch)?.converted(Conversion::between(rule, rule.unmarked()));
    Ok(live.bounds())
}
