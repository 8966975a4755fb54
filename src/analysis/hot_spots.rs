//! Visits the active parts of a world in turn.

use anyhow::Result;

use crate::engine::{HotSpot, Inspect};
use crate::life::Point;
use crate::support::Watch;

/// An active spot this near the middle of the view is the one that is being looked at.
const NEARBY: u64 = 150;

#[derive(Default)]
pub(crate) struct HotSpotTour {
    next_region: usize,
}

impl HotSpotTour {
    /// The next active spot that is not near `here`, or failing that any.
    pub fn next(&mut self, cells: &mut dyn Inspect, here: Point, watch: Watch) -> Result<Option<Point>> {
        let spots = cells.hot_spots(watch)?;
        let (passed, ahead) = spots.split_at(spots.partition_point(|spot| spot.region < self.next_region));
        let is_elsewhere = |spot: &&HotSpot| spot.cell.x.abs_diff(here.x).max(spot.cell.y.abs_diff(here.y)) > NEARBY;
        let Some(spot) = ahead.iter().chain(passed).find(is_elsewhere).or(spots.first()) else { return Ok(None) };
        self.next_region = spot.region + 1;
        Ok(Some(spot.cell))
    }
}
