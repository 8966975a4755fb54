//! The CPU engine without its contract, for analyses that run a copy of a few cells a generation at a time.

use anyhow::Result;

use super::tile::{Place, Plane, set_state, state_at};
use super::tiled_world::TiledWorld;
use super::{read, write};
use crate::engine::contract::Inspect;
use crate::engine::messages::{Count, WorldInfo};
use crate::life::{Cell, CellList, Generation, Grid, Point, Rule, set_bits};
use crate::support::{UNWATCHED, Watch};

/// Beyond these, a copy takes longer to read than the cells take to count where they are.
const MAX_COPIED_CELLS: u128 = 30_000;
const LARGEST_COPIED_AREA: u128 = 1 << 24;

pub(crate) struct SmallWorld(TiledWorld);

impl SmallWorld {
    /// A world of cells that lie within its grid.
    pub fn new(info: WorldInfo, cells: &CellList) -> Self {
        let mut world = TiledWorld::empty(info);
        for row in cells.chunk_by(|a, b| a.y == b.y && Place::of(a.point()) == Place::of(b.point())) {
            let place = Place::of(row[0].point());
            let first = place.cell(0, 0);
            let planes = world.cells_at(place);
            for &Cell { x, y, state } in row {
                set_state(planes, (i64::from(y) - first.y) as usize, 1 << (i64::from(x) - first.x), state);
            }
        }
        Self(world)
    }

    /// Cells alone on an endless plane.
    pub fn alone(cells: &CellList, rule: Rule, generation: Generation) -> Self {
        Self::new(WorldInfo { grid: Grid::PLANE, rule, generation }, cells)
    }

    /// A copy of an engine's world, given its present count. `None` if the world is too large.
    pub fn copy_of(cells: &mut dyn Inspect, count: Count, watch: Watch) -> Result<Option<Self>> {
        let info = cells.info();
        let area = if info.rule.fills_empty_space() { Some(info.grid.rect()) } else { count.bounds };
        if count.population > MAX_COPIED_CELLS || area.is_some_and(|area| area.area() > LARGEST_COPIED_AREA) {
            return Ok(None);
        }
        let mut world = TiledWorld::empty(info);
        if let Some(bounds) = count.bounds {
            // On a plane it is moved to the middle, since there only the parity of its place can make a difference.
            let at = if info.grid.is_open() { Point::new(bounds.x & 1, bounds.y & 1) } else { bounds.corner() };
            write::stamp(&mut world, &cells.pattern(bounds, watch)?, at, |state| state, watch)?;
        }
        Ok(Some(Self(world)))
    }

    /// What a step costs for each live cell, where 1 is its cost under Life.
    pub fn effort_of_a_cell(rule: Rule) -> usize {
        if rule.sees_only_live_neighbours() && rule.reach()[1] == 1 {
            1
        } else {
            (2 * rule.range() as usize + 1).pow(2)
        }
    }

    /// About how long the next step takes, in tenths of a microsecond.
    pub fn effort_of_a_step(&self) -> usize {
        self.0.work_of_a_pass()
    }

    pub fn generation(&self) -> Generation {
        self.0.info.generation
    }

    pub fn advance(&mut self, generations: u64) -> &mut Self {
        let goal = self.generation() + generations;
        while self.generation() < goal {
            self.0.step(goal - self.generation(), UNWATCHED).expect("nothing cancels it");
        }
        self
    }

    pub fn population(&mut self) -> u128 {
        self.count().population
    }

    pub fn count(&mut self) -> Count {
        read::count(&mut self.0, None)
    }

    pub fn cells(&self) -> CellList {
        let store = &self.0.store;
        let occupied = |(id, place)| (place, store.present.cells(id), Plane::any_of(store.present.cells(id)));
        let mut tiles = Vec::from_iter(store.index.all().map(occupied).filter(|(.., any)| *any != Plane::EMPTY));
        tiles.sort_unstable_by_key(|&(place, ..)| place);
        let mut cells = Vec::new();
        for strip in tiles.chunk_by(|a, b| a.0.row == b.0.row) {
            for row in 0..Plane::EMPTY.0.len() {
                for (place, planes, any) in strip.iter().filter(|(.., any)| any.0[row] != 0) {
                    let Point { x, y } = place.cell(row, 0);
                    let cell =
                        |bit: u32| Cell { x: x as i32 + bit as i32, y: y as i32, state: state_at(planes, row, bit) };
                    cells.extend(set_bits(any.0[row].into()).map(cell));
                }
            }
        }
        CellList::from_iter(cells)
    }
}
