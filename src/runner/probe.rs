//! Keeps the state of the cell under the pointer, and the population of the selection, up to date.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::life::{Point, Rect};
use crate::support::UNWATCHED;
use crate::world::{Moment, World};

/// A reading waits for the GPU, so a running world is read at most this often.
const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Probe {
    pub state: Option<(Point, u8)>,
    pub population: Option<(Rect, u128)>,
    taken: Option<(Moment, Instant)>,
}

impl Probe {
    pub fn update(
        &mut self,
        world: &mut World,
        cell: Option<Point>,
        selection: Option<Rect>,
        is_running: bool,
    ) -> Result<()> {
        let present = world.history().moment();
        if is_running && self.taken.is_some_and(|(_, time)| time.elapsed() < INTERVAL) {
            return Ok(());
        }
        let has_changed = self.taken.is_none_or(|(moment, _)| moment != present);
        if has_changed || self.state.map(|(read, _)| read) != cell {
            self.state = cell.map(|cell| anyhow::Ok((cell, state_at(world, cell)?))).transpose()?;
        }
        if has_changed || self.population.map(|(counted, _)| counted) != selection {
            let mut count = |rect| anyhow::Ok((rect, world.cells().count(Some(rect), UNWATCHED)?.population));
            self.population = selection.map(&mut count).transpose()?;
        }
        self.taken = Some((present, Instant::now()));
        Ok(())
    }
}

pub(super) fn state_at(world: &mut World, cell: Point) -> Result<u8> {
    Ok(world.cells().pattern(Rect::new(cell, 1, 1), UNWATCHED)?.highest_state())
}
