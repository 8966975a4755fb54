//! Keeps track of a moving pattern among other cells.

use anyhow::{Context, Result};

use crate::engine::Inspect;
use crate::life::Rect;
use crate::support::Watch;

/// A followed pattern is looked for within this many cells of where it was, so it must be looked
/// for after at most as many generations.
pub(crate) const FOLLOW_STRIDE: u32 = 8;

/// The bounds of the cells in a rectangle, to be followed from there.
pub(crate) fn start_following(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Rect> {
    let bounds = cells.count(Some(rect), watch)?.bounds;
    bounds.context("there is nothing to follow; select a ship, or bring it to the middle of the view")
}

/// Where the pattern is now, unless it is gone.
pub(crate) fn keep_following(cells: &mut dyn Inspect, last_seen: Rect, watch: Watch) -> Result<Option<Rect>> {
    Ok(cells.count(Some(last_seen.padded(FOLLOW_STRIDE)), watch)?.bounds)
}
