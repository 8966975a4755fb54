//! The requests that look for things in the world.

use anyhow::Result;

use super::event::Event;
use super::request::Target;
use crate::analysis::{HotSpotTour, identify_at, identify_within};
use crate::life::Point;
use crate::support::Watch;
use crate::world::World;

pub(super) fn identify_target(world: &mut World, target: Target, watch: Watch) -> Result<Event> {
    let sighting = match target {
        Target::Near { cell, reach } => identify_at(world.cells(), cell, reach, watch)?,
        Target::Within(rect) => identify_within(world.cells(), rect, watch)?,
    };
    Ok(Event::Identified(sighting.map(Box::new)))
}

pub(super) fn next_hot_spot(
    tour: &mut HotSpotTour,
    world: &mut World,
    here: Point,
    watch: Watch,
) -> Result<Vec<Event>> {
    Ok(match tour.next(world.cells(), here, watch)? {
        Some((cell, true)) => {
            vec![Event::HotSpot(cell), identify_target(world, Target::Near { cell, reach: 4 }, watch)?]
        }
        Some((cell, false)) => vec![Event::HotSpot(cell), Event::Identified(None)],
        None => vec![Event::Note("Nothing is active: all is still, or has a short period.".to_owned())],
    })
}
