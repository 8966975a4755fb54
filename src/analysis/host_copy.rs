//! Counts the generations that the engine passes over, by stepping a copy of a small world on the host.

use anyhow::Result;

use super::populations::PopulationRow;
use crate::engine::{Count, WorldInfo};
use crate::life::{CellList, Grid, ListStepper};
use crate::support::Watch;
use crate::world::{Moment, World};

/// Beyond these, reading the cells or stepping them costs more than counting on the GPU.
const MOST_CELLS: u128 = 30_000;
const LARGEST_AREA: u128 = 1 << 24;

pub(crate) struct HostCopy {
    pub moment: Moment,
    stepper: ListStepper,
    grid: Grid,
    cells: CellList,
}

impl HostCopy {
    /// `count` is of the present. `None` if the world is too large, or its rule or its edges are of a rarer kind.
    pub fn of(world: &mut World, count: Count, watch: Watch) -> Result<Option<Self>> {
        let WorldInfo { grid, rule, .. } = world.info();
        if !rule.sees_only_live_neighbours() || grid.edges != grid.edges.plain() {
            return Ok(None);
        }
        let cells = match count.bounds {
            Some(bounds) if count.population > MOST_CELLS || bounds.area() > LARGEST_AREA => return Ok(None),
            // Only the population is wanted, so on a plane it does not matter where the cells are.
            Some(bounds) if grid.is_open() => CellList::of(&world.cells().pattern(bounds, watch)?),
            Some(bounds) => {
                CellList::of(&world.cells().pattern(bounds, watch)?).shifted([bounds.x as i32, bounds.y as i32])
            }
            None => CellList::default(),
        };
        Ok(Some(Self { moment: world.history().moment(), stepper: ListStepper::new(rule), grid, cells }))
    }

    pub fn is_small(&self) -> bool {
        self.cells.len() as u128 <= MOST_CELLS
    }

    /// What a step costs, in about the time that one cell takes.
    pub fn effort(&self) -> u64 {
        self.cells.len() as u64 + 10
    }

    pub fn step(&mut self) -> PopulationRow {
        self.cells = self.stepper.step_on(self.grid, &self.cells, self.moment.generation);
        self.moment.generation += 1;
        PopulationRow { generation: self.moment.generation, population: self.cells.len() as u128 }
    }
}
