//! Which tiles the next pass has to step.
//!
//! A pass overwrites the cells of two passes ago. If it changes nothing in a tile or its margin, the tile has come full
//! circle: the next pass would give it what its other layer holds already. So it rests, and the layers take turns.

use super::seams::visit_seen;
use super::store::{ABSENT, TileId, TileStore};
use super::tile::{MARGIN, Place, Plane, Sides};
use crate::life::{Grid, Piece, Rect};

#[derive(Clone)]
pub(super) struct Waking {
    grid: Grid,
    /// How far a cell's effect spreads in one pass.
    reach: i64,
    pub awake: Vec<TileId>,
    /// The tiles whose present cells do not follow from their other layer.
    edited: Vec<TileId>,
}

impl Waking {
    pub fn new(grid: Grid, range: u32) -> Self {
        Self { grid, reach: i64::from(range).max(MARGIN as i64), awake: Vec::new(), edited: Vec::new() }
    }

    /// The cells that nothing beyond an edge can reach. Under a very wide rule every tile is treated as one at an edge.
    pub fn interior(&self) -> Option<Rect> {
        Some(self.grid.room().padded(-self.reach))
            .filter(|rect| self.reach == MARGIN as i64 && rect.width.min(rect.height) > 0)
    }

    pub fn is_all_at_rest(&self) -> bool {
        self.awake.is_empty() && self.edited.is_empty()
    }

    /// Called before a tile's present cells are changed.
    pub fn note_edit(&mut self, store: &mut TileStore, id: TileId) {
        if !std::mem::replace(&mut store.index.tiles[id as usize].is_edited, true) {
            self.edited.push(id);
            self.wake_those_near_its_cells(store, id);
        }
    }

    /// Empties the other layer, which makes the present cells an edit of an empty world.
    pub fn forget_the_past(&mut self, store: &mut TileStore) {
        for id in 1..store.index.tiles.len() as TileId {
            store.other.cells_mut(id).fill(Plane::EMPTY);
            if !store.present.is_empty(id) && !std::mem::replace(&mut store.index.tiles[id as usize].is_edited, true) {
                self.edited.push(id);
            }
        }
    }

    pub fn wake_all_in(&mut self, store: &mut TileStore, rect: Rect) {
        for place in Place::all_in(rect) {
            let id = store.find_or_add(place);
            self.wake(store, id);
        }
    }

    pub fn before_pass(&mut self, store: &mut TileStore) {
        for index in 0..self.edited.len() {
            self.wake(store, self.edited[index]);
            self.wake_those_near_its_cells(store, self.edited[index]);
        }
        self.awake.sort_unstable();
    }

    /// Lets every tile rest but those near a change. `changes` has an entry for each tile that was awake.
    pub fn after_pass(&mut self, store: &mut TileStore, changes: &[Sides]) {
        for &id in &self.awake {
            store.index.tiles[id as usize].is_awake = false;
        }
        for (index, &change) in changes.iter().enumerate().filter(|(_, change)| **change != Sides::NONE) {
            self.wake_near(store, self.awake[index], change);
        }
        self.awake.drain(..changes.len());
        self.after_pass_with_none_resting(store);
    }

    pub fn after_pass_with_none_resting(&mut self, store: &mut TileStore) {
        while let Some(id) = self.edited.pop() {
            store.index.tiles[id as usize].is_edited = false;
            self.wake(store, id);
        }
    }

    fn wake_those_near_its_cells(&mut self, store: &mut TileStore, id: TileId) {
        let sides = Sides::near(&Plane::any_of(store.present.cells(id)));
        if sides != Sides::NONE {
            self.wake_near(store, id, sides);
        }
    }

    fn wake_near(&mut self, store: &mut TileStore, id: TileId, sides: Sides) {
        let tile = store.index.tiles[id as usize];
        if tile.is_at_an_edge {
            let cells = tile.place.rect().intersection(self.grid.room()).expect("a tile lies in its grid");
            return visit_seen(self.grid, cells.padded(self.reach), |Piece { rect, .. }| self.wake_all_in(store, rect));
        }
        for side in sides.iter() {
            let id = match tile.neighbours[side] {
                ABSENT => store.find_or_add(tile.place.neighbour(side)),
                id => id,
            };
            self.wake(store, id);
        }
    }

    fn wake(&mut self, store: &mut TileStore, id: TileId) {
        if !std::mem::replace(&mut store.index.tiles[id as usize].is_awake, true) {
            self.awake.push(id);
        }
    }
}
