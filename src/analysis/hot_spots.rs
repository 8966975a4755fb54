//! Visits the active parts of a world in turn.

use std::collections::VecDeque;

use anyhow::Result;

use super::objects::apgcode_at;
use crate::engine::{ActivityWait, FrameCells, HotSpot, Inspect};
use crate::life::{LEAF_LEVEL, Point, Quadtree};
use crate::support::Watch;

/// An active spot this near the middle of the view is the one that is being looked at.
const NEARBY: u64 = 150;
/// How many kinds of object are remembered as shown.
const MAX_REMEMBERED: usize = 16;
/// How many spots are looked through for a new kind.
const MAX_SKIPPED: usize = 300;
/// A tree's spots are looked for in 2 to this power regions a side.
const REGION_LEVELS: u8 = 6;

#[derive(Default)]
pub(crate) struct HotSpotTour {
    next_region: usize,
    /// The apgcodes of the objects that were shown, the latest first.
    shown: VecDeque<String>,
}

impl HotSpotTour {
    /// The next active spot that is not near `here` and is of no kind that was just shown, or failing that the kind
    /// shown longest ago. Also says whether it is a periodic object.
    pub fn next(&mut self, cells: &mut dyn Inspect, here: Point, watch: Watch) -> Result<Option<(Point, bool)>> {
        let spots = hot_spots(cells, watch)?;
        let (passed, ahead) = spots.split_at(spots.partition_point(|spot| spot.region < self.next_region));
        let is_elsewhere = |spot: &&HotSpot| spot.cell.x.abs_diff(here.x).max(spot.cell.y.abs_diff(here.y)) > NEARBY;
        let mut choices: Vec<_> = ahead.iter().chain(passed).filter(is_elsewhere).take(MAX_SKIPPED).collect();
        if choices.is_empty() {
            choices.extend(spots.first());
        }
        let mut best: Option<(usize, &HotSpot, Option<String>)> = None;
        for spot in choices {
            let apgcode = apgcode_at(cells, spot.cell, watch)?;
            let age = self.shown.iter().position(|shown| Some(shown) == apgcode.as_ref()).unwrap_or(usize::MAX);
            if best.as_ref().is_none_or(|(oldest, ..)| age > *oldest) {
                best = Some((age, spot, apgcode));
            }
            if age == usize::MAX {
                break;
            }
        }
        let Some((_, spot, apgcode)) = best else { return Ok(None) };
        self.next_region = spot.region + 1;
        if let Some(apgcode) = &apgcode {
            self.shown.retain(|shown| shown != apgcode);
            self.shown.push_front(apgcode.clone());
            self.shown.truncate(MAX_REMEMBERED);
        }
        Ok(Some((spot.cell, apgcode.is_some())))
    }
}
/// Where the cells do more than stand still or blink, in reading order.
pub(crate) fn hot_spots(cells: &mut dyn Inspect, watch: Watch) -> Result<Vec<HotSpot>> {
    if let Some(gpu) = cells.gpu() {
        return gpu.hot_spots(watch);
    }
    cells.mark_activity(ActivityWait::Unlimited, watch)?;
    let FrameCells::Tree { activity, .. } = cells.frame().cells else { return Ok(Vec::new()) };
    spots_of(&activity)
}

fn spots_of(activity: &Quadtree) -> Result<Vec<HotSpot>> {
    let Some(bounds) = activity.bounds() else { return Ok(Vec::new()) };
    let level = (bounds.longer_side().ilog2() as u8).saturating_sub(REGION_LEVELS).max(LEAF_LEVEL + 3);
    let mut spots = Vec::new();
    activity.squares(level, bounds, |square, place| {
        let [column, row] = [place.end().x - bounds.x, place.end().y - bounds.y].map(|along| (along >> level) as usize);
        let cell = square.as_ref().map(|node| node.any_cell()).unwrap_or_default().offset(place.x, place.y);
        spots.push(HotSpot { region: row << (REGION_LEVELS + 2) | column, cell });
        anyhow::Ok(())
    })?;
    spots.sort_by_key(|spot| spot.region);
    Ok(spots)
}
