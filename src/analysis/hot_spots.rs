//! Visits the active parts of a world in turn.

use std::collections::VecDeque;

use anyhow::Result;

use super::objects::apgcode_at;
use crate::engine::{HotSpot, Inspect};
use crate::life::Point;
use crate::support::Watch;

/// An active spot this near the middle of the view is the one that is being looked at.
const NEARBY: u64 = 150;
/// The kinds of object that are remembered as shown, and the spots that are looked through for another.
const MOST_REMEMBERED: usize = 16;
const MOST_SKIPPED: usize = 300;

#[derive(Default)]
pub(crate) struct HotSpotTour {
    next_region: usize,
    /// Their apgcodes, the latest first.
    shown: VecDeque<String>,
}

impl HotSpotTour {
    /// The next active spot that is not near `here` and is of no kind that was just shown, or failing that
    /// the kind shown longest ago. With it, whether that is a periodic object.
    pub fn next(&mut self, cells: &mut dyn Inspect, here: Point, watch: Watch) -> Result<Option<(Point, bool)>> {
        let spots = cells.hot_spots(watch)?;
        let (passed, ahead) = spots.split_at(spots.partition_point(|spot| spot.region < self.next_region));
        let is_elsewhere = |spot: &&HotSpot| spot.cell.x.abs_diff(here.x).max(spot.cell.y.abs_diff(here.y)) > NEARBY;
        let mut choices: Vec<_> = ahead.iter().chain(passed).filter(is_elsewhere).take(MOST_SKIPPED).collect();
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
            self.shown.truncate(MOST_REMEMBERED);
        }
        Ok(Some((spot.cell, apgcode.is_some())))
    }
}
