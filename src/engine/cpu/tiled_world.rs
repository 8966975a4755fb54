//! A world in tiles, and its steps.

use super::pass::{Batch, Pass, StepBuffers, TileMethod};
use super::store::{TileId, TileStore};
use super::threads::step_all;
use super::tile::{Place, Plane, Sides};
use super::waking::Waking;
use crate::engine::messages::WorldInfo;
use crate::life::Rect;
use crate::support::{Cancelled, Watch};

/// A run that is shorter than this is cut into passes of one depth if it can be, since a change of depth wakes every tile.
const LONG_RUN: u64 = 1024;

#[derive(Clone)]
pub(super) struct TiledWorld {
    pub info: WorldInfo,
    pub store: TileStore,
    pub method: TileMethod,
    /// Whether every tile of the area is stepped, even an empty one.
    pub never_rests: bool,
    waking: Waking,
    /// The generations between the two layers, or 0 if the other one means nothing.
    depth: u64,
    /// How many tiles there may be before the empty ones are removed.
    tiles_until_removal: usize,
    changes: Vec<Sides>,
    buffers: StepBuffers,
}

impl TiledWorld {
    pub fn empty(info: WorldInfo) -> Self {
        let waking = Waking::new(info.grid, info.rule.range());
        Self {
            info,
            store: TileStore::new(info.rule.bit_planes() as usize, waking.interior()),
            method: TileMethod::of(info),
            never_rests: info.rule.fills_empty_space(),
            waking,
            depth: 0,
            tiles_until_removal: 8,
            changes: Vec::new(),
            buffers: StepBuffers::default(),
        }
    }

    /// The planes of a tile that exists, to be changed.
    pub fn cells_mut(&mut self, id: TileId) -> &mut [Plane] {
        if self.depth != 0 {
            self.waking.note_edit(&mut self.store, id);
        }
        self.store.present.cells_mut(id)
    }

    /// The planes of any tile in the grid, which is made if it does not exist.
    pub fn cells_at(&mut self, place: Place) -> &mut [Plane] {
        let id = self.store.find_or_add(place);
        self.cells_mut(id)
    }

    /// The grid, and in an endless direction all that has been needed beyond it.
    pub fn area(&self) -> Rect {
        let grid = self.info.grid;
        grid.room_along(self.store.extent.map_or(grid.rect(), |extent| extent.union(grid.rect())))
    }

    pub fn awake_tiles(&self) -> usize {
        if self.depth == 0 { self.store.index.len() } else { self.waking.awake.len() }
    }

    /// About how long the next pass takes, where 1 is a tile of Life.
    pub fn work_of_a_pass(&self) -> usize {
        (1 + self.awake_tiles()) * self.method.cost()
    }

    /// Takes from 1 to `limit` steps, and says how many: those of one pass, or of any number once every tile is at rest.
    pub fn step(&mut self, limit: u64, watch: Watch) -> Result<u64, Cancelled> {
        let depth = self.depth_for(limit);
        if std::mem::replace(&mut self.depth, depth) != depth {
            self.waking.forget_the_past(&mut self.store);
        }
        let passes = if self.waking.is_all_at_rest() && !self.never_rests { limit / depth } else { 1 };
        // A pass that is cut short leaves the other layer half written.
        self.pass(watch).inspect_err(|_| self.depth = 0)?;
        if passes % 2 == 1 {
            std::mem::swap(&mut self.store.present, &mut self.store.other);
        }
        self.info.generation += passes * depth;
        if self.store.index.len() > self.tiles_until_removal {
            self.store.remove_empty_tiles();
            self.tiles_until_removal = 8 + self.store.index.len() * 3 / 2;
        }
        Ok(passes * depth)
    }

    fn depth_for(&self, limit: u64) -> u64 {
        let greatest = self.method.greatest_depth(self.info).min(limit);
        let efficient = 4..=greatest;
        let depths =
            Some(self.depth).filter(|depth| efficient.contains(depth)).into_iter().chain(efficient.clone().rev());
        depths.filter(|_| limit < LONG_RUN).find(|&depth| limit.is_multiple_of(depth)).unwrap_or(greatest)
    }

    fn pass(&mut self, watch: Watch) -> Result<(), Cancelled> {
        let WorldInfo { grid, generation, .. } = self.info;
        let area = self.area();
        let store = &mut self.store;
        let waking = &mut self.waking;
        let changes = &mut self.changes;
        let all_are_awake = |waking: &Waking| waking.awake.len() as u128 == Place::count_in(area);
        if self.never_rests && !all_are_awake(waking) {
            waking.wake_all_in(store, area);
        }
        waking.before_pass(store);
        changes.resize(waking.awake.len(), Sides::NONE);
        let generations = generation..generation + self.depth;
        let pass = Pass { method: &self.method, grid, index: &store.index, present: &store.present, generations };
        let batch = Batch { tiles: &waking.awake, changes, planes: &mut store.other.planes, first: 0 };
        step_all(&pass, batch, &mut self.buffers, watch)?;

        let mut changed = 0;
        for (&id, _) in waking.awake.iter().zip(&*changes).filter(|(_, change)| **change != Sides::NONE) {
            store.other.summaries[id as usize] = None;
            changed += 1;
        }
        // Only one core can look for tiles to rest, which is not worth it while few would.
        if (self.never_rests || 4 * changed > 3 * changes.len()) && !grid.can_grow() && all_are_awake(waking) {
            waking.after_pass_with_none_resting(store);
        } else {
            waking.after_pass(store, changes);
        }
        Ok(())
    }
}
