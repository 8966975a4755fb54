//! The tiles that exist, each with its present cells and a second set that the next pass overwrites.

use rustc_hash::FxHashMap;

use super::summary::TileSummary;
use super::tile::{Place, Plane, Sides};
use crate::life::Rect;

/// A tile's number, which is used again after it has been removed.
pub(super) type TileId = u32;

/// A tile that is always empty, and stands in for every tile that does not exist.
pub(super) const ABSENT: TileId = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub place: Place,
    /// The nine round it in reading order, with itself in the middle. Those of a removed tile are all absent.
    pub neighbours: [TileId; 9],
    /// Whether its cells can be affected from beyond an edge of the grid.
    pub is_at_an_edge: bool,
    pub is_awake: bool,
    pub is_edited: bool,
}

/// The cells of all the tiles at one generation.
#[derive(Clone)]
pub(super) struct Layer {
    /// How many planes a tile has.
    pub bits: usize,
    pub planes: Vec<Plane>,
    /// The summary of each tile that has been counted since it changed.
    pub summaries: Vec<Option<TileSummary>>,
}

impl Layer {
    #[inline(always)]
    pub fn cells(&self, tile: TileId) -> &[Plane] {
        &self.planes[tile as usize * self.bits..][..self.bits]
    }

    pub fn cells_mut(&mut self, tile: TileId) -> &mut [Plane] {
        self.summaries[tile as usize] = None;
        &mut self.planes[tile as usize * self.bits..][..self.bits]
    }

    pub fn is_empty(&self, tile: TileId) -> bool {
        self.cells(tile).iter().all(|plane| *plane == Plane::EMPTY)
    }
}

/// Finds tiles by their places.
#[derive(Clone)]
pub(super) struct TileIndex {
    pub tiles: Vec<Tile>,
    ids: FxHashMap<Place, TileId>,
}

impl TileIndex {
    /// How many tiles exist.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn find(&self, place: Place) -> Option<TileId> {
        self.ids.get(&place).copied()
    }

    /// Like [`Self::find`], but quicker for a place that is next to `tile`.
    #[inline(always)]
    pub fn find_from(&self, tile: &Tile, place: Place) -> Option<TileId> {
        match [place.column - tile.place.column + 1, place.row - tile.place.row + 1] {
            [across @ 0..3, down @ 0..3] => {
                Some(tile.neighbours[(3 * down + across) as usize]).filter(|&id| id != ABSENT)
            }
            _ => self.find(place),
        }
    }

    /// Every tile that exists, with its place.
    pub fn all(&self) -> impl Iterator<Item = (TileId, Place)> {
        let numbered = self.tiles.iter().zip(0..).filter(|(tile, _)| tile.neighbours[Sides::OWN] != ABSENT);
        numbered.map(|(tile, id)| (id, tile.place))
    }

    /// The tiles that touch a rectangle of any size, in reading order.
    pub fn all_in(&self, rect: Rect) -> Vec<(TileId, Place)> {
        if Place::count_in(rect) <= self.len() as u128 {
            return Place::all_in(rect).filter_map(|place| Some((self.find(place)?, place))).collect();
        }
        let mut found = Vec::from_iter(self.all().filter(|(_, place)| place.rect().intersection(rect).is_some()));
        found.sort_unstable_by_key(|&(_, place)| place);
        found
    }
}

#[derive(Clone)]
pub(super) struct TileStore {
    pub index: TileIndex,
    pub present: Layer,
    pub other: Layer,
    /// Holds every tile that has ever existed.
    pub extent: Option<Rect>,
    /// A tile that does not lie within this is at an edge.
    interior: Option<Rect>,
    unused: Vec<TileId>,
}

impl TileStore {
    pub fn new(bits: usize, interior: Option<Rect>) -> Self {
        let layer = Layer { bits, planes: Vec::new(), summaries: Vec::new() };
        let index = TileIndex { tiles: Vec::new(), ids: FxHashMap::default() };
        let mut store =
            Self { index, present: layer.clone(), other: layer, extent: None, interior, unused: Vec::new() };
        store.reserve(5);
        store.grow();
        store
    }

    /// The memory that a tile takes, with its share of the table of places.
    pub fn bytes_of_a_tile(bits: usize) -> usize {
        2 * (bits * size_of::<Plane>() + size_of::<Option<TileSummary>>() + size_of::<(Place, TileId)>())
            + size_of::<Tile>()
    }

    /// Makes room for so many more tiles.
    pub fn reserve(&mut self, tiles: usize) {
        self.index.ids.reserve(tiles);
        self.index.tiles.reserve(tiles);
        for layer in [&mut self.present, &mut self.other] {
            layer.planes.reserve(tiles * layer.bits);
            layer.summaries.reserve(tiles);
        }
    }

    fn grow(&mut self) -> TileId {
        self.index.tiles.push(Tile::default());
        for layer in [&mut self.present, &mut self.other] {
            layer.planes.resize(layer.planes.len() + layer.bits, Plane::EMPTY);
            layer.summaries.push(Some(TileSummary::EMPTY));
        }
        self.index.tiles.len() as TileId - 1
    }

    pub fn find_or_add(&mut self, place: Place) -> TileId {
        if let Some(id) = self.index.find(place) {
            return id;
        }
        let id = self.unused.pop().unwrap_or_else(|| self.grow());
        let rect = place.rect();
        self.index.ids.insert(place, id);
        let neighbours = std::array::from_fn(|side| self.index.find(place.neighbour(side)).unwrap_or(ABSENT));
        let is_at_an_edge = !self.interior.is_some_and(|interior| interior.contains(rect));
        self.index.tiles[id as usize] = Tile { place, neighbours, is_at_an_edge, ..Tile::default() };
        self.tell_neighbours(id, id);
        self.extent = Some(self.extent.map_or(rect, |extent| extent.union(rect)));
        id
    }

    /// Removes the tiles that are at rest and empty in both layers, which is how an absent tile behaves.
    pub fn remove_empty_tiles(&mut self) {
        for (id, place) in Vec::from_iter(self.index.all()) {
            let Tile { is_awake, is_edited, .. } = self.index.tiles[id as usize];
            if !is_awake && !is_edited && self.present.is_empty(id) && self.other.is_empty(id) {
                self.tell_neighbours(id, ABSENT);
                self.index.tiles[id as usize] = Tile::default();
                self.index.ids.remove(&place);
                self.unused.push(id);
            }
        }
    }

    fn tell_neighbours(&mut self, tile: TileId, new_id: TileId) {
        let neighbours = self.index.tiles[tile as usize].neighbours;
        for (side, neighbour) in neighbours.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != ABSENT) {
            self.index.tiles[neighbour as usize].neighbours[8 - side] = new_id;
        }
    }
}
