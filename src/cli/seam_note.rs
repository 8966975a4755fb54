//! Says when a pattern reaches the seam of a torus that nobody asked for, and so may part from its course in Golly.

use anyhow::Result;

use super::console::note;
use crate::engine::Position;
use crate::life::Generation;
use crate::support::{Watch, grouped};
use crate::world::World;

pub(super) struct SeamNote {
    /// No cell can touch the seam before this generation.
    due: Generation,
}

impl SeamNote {
    pub fn new(world: &World) -> Self {
        let rule = world.position().rule;
        let matters = world.history().is_torus_assumed() && !rule.strobes() && !rule.fills_empty_space();
        Self { due: if matters { 0 } else { Generation::MAX } }
    }

    /// Prints the note if it is time, and returns the generation at which to look again.
    pub fn look(&mut self, world: &mut World, watch: Watch) -> Result<Generation> {
        let Position { grid, generation, rule } = world.position();
        if generation < self.due {
            return Ok(self.due);
        }
        self.due = Generation::MAX;
        if let Some(bounds) = world.cells().count(None, watch)?.bounds {
            match grid.rect().margin_round(bounds) / i64::from(rule.range()) {
                0 => note(&format!(
                    "note: The pattern reached the seam of the {grid} at generation {}. Give --edges open to run it on the \
                     unbounded plane, as Golly does.",
                    grouped(generation)
                )),
                margin => self.due = generation.saturating_add(margin as u64),
            }
        }
        Ok(self.due)
    }
}
