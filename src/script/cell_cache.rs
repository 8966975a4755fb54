//! A copy of the tiles of a world that a script reads and writes a cell at a time. Asking the engine for each cell
//! would be thousands of times slower. The edits reach the world together, as one change.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::engine::Inspect;
use crate::life::{Cells, Grid, MAX_SIDE, Pattern, Point, Rect, Span, TreeBuilder, set_bits};
use crate::support::UNWATCHED;
use crate::world::Change;

const SIDE: usize = 32;
/// This many tiles take about 20 MB.
const MAX_TILES: usize = 1 << 14;

struct Tile {
    corner: Point,
    states: [[u8; SIDE]; SIDE],
    /// For each row, a bit for each cell that has changed.
    edited: [u32; SIDE],
    /// Whether an edit has killed a cell.
    has_deaths: bool,
}

#[derive(Default)]
pub(super) struct CellCache {
    tiles: Vec<Tile>,
    by_corner: FxHashMap<(i64, i64), usize>,
    /// The tile that was used last, which is usually wanted next.
    latest: usize,
    edited_tiles: Vec<usize>,
}

impl CellCache {
    pub fn is_full(&self) -> bool {
        self.tiles.len() >= MAX_TILES
    }

    /// Drops the copy. Call `take_edits` first, or they are lost.
    pub fn forget(&mut self) {
        self.tiles.clear();
        self.by_corner.clear();
    }

    /// The state of a cell, which must lie in the grid.
    #[inline]
    pub fn get(&mut self, world: &mut dyn Inspect, cell: Point) -> Result<u8> {
        let (tile, x, y) = self.find(world, cell)?;
        Ok(self.tiles[tile].states[y][x])
    }

    #[inline]
    pub fn set(&mut self, world: &mut dyn Inspect, cell: Point, state: u8) -> Result<()> {
        let (index, x, y) = self.find(world, cell)?;
        let tile = &mut self.tiles[index];
        if std::mem::replace(&mut tile.states[y][x], state) != state {
            if tile.edited[y] == 0 && tile.edited == [0; SIDE] {
                self.edited_tiles.push(index);
            }
            tile.edited[y] |= 1 << x;
            tile.has_deaths |= state == 0;
        }
        Ok(())
    }

    /// The tile of a cell, and its column and row there.
    #[inline]
    fn find(&mut self, world: &mut dyn Inspect, cell: Point) -> Result<(usize, usize, usize)> {
        let corner = Point::new(cell.x & -(SIDE as i64), cell.y & -(SIDE as i64));
        if self.tiles.get(self.latest).is_none_or(|tile| tile.corner != corner) {
            self.latest =
                self.by_corner.get(&(corner.x, corner.y)).copied().map_or_else(|| self.load(world, corner), Ok)?;
        }
        Ok((self.latest, (cell.x - corner.x) as usize, (cell.y - corner.y) as usize))
    }

    fn load(&mut self, world: &mut dyn Inspect, corner: Point) -> Result<usize> {
        let mut tile = Tile { corner, states: [[0; SIDE]; SIDE], edited: [0; SIDE], has_deaths: false };
        let rect = tile.part_in(world.info().grid);
        let left = (rect.x - corner.x) as usize;
        let top = (rect.y - corner.y) as usize;
        world.read(rect, UNWATCHED, &mut |span| {
            tile.states[top + span.y as usize][left + span.x as usize..][..span.length as usize].fill(span.state);
            Ok(())
        })?;
        self.by_corner.insert((corner.x, corner.y), self.tiles.len());
        self.tiles.push(tile);
        Ok(self.tiles.len() - 1)
    }

    /// The change that brings the world up to date, or `None` if nothing has been edited.
    pub fn take_edits(&mut self, grid: Grid) -> Result<Option<Change>> {
        let Some(bounds) = self.edited_tiles.iter().map(|&tile| self.tiles[tile].part_in(grid)).reduce(Rect::union)
        else {
            return Ok(None);
        };
        let mut cells = Vec::new();
        let mut cleared = Vec::new();
        for index in self.edited_tiles.drain(..) {
            let tile = &mut self.tiles[index];
            let mut edited = std::mem::take(&mut tile.edited);
            // A paste cannot kill single cells, so the whole tile is cleared and written again.
            if std::mem::take(&mut tile.has_deaths) {
                cleared.push(tile.part_in(grid));
                edited = [u32::MAX; SIDE];
            }
            for ((states, edited), y) in tile.states.iter().zip(edited).zip(0..) {
                let live = set_bits(edited.into()).filter(|&x| states[x as usize] > 0);
                cells.extend(live.map(|x| (tile.corner.offset(x, y), states[x as usize])));
            }
        }
        if bounds.longer_side() > MAX_SIDE.into() {
            let mut tree = TreeBuilder::default();
            cells.into_iter().try_for_each(|(cell, state)| tree.add(cell, 1, state))?;
            return Ok(Some(Change::Paste { pattern: tree.finish().into(), at: Point::default(), cleared }));
        }
        let span = |(cell, state): (Point, u8)| Span {
            x: (cell.x - bounds.x) as u32,
            y: (cell.y - bounds.y) as u32,
            length: 1,
            state,
        };
        let pattern = Cells::from(Pattern::from_unsorted(cells.into_iter().map(span).collect()));
        Ok(Some(Change::Paste { pattern, at: bounds.corner(), cleared }))
    }
}

impl Tile {
    /// The part of the tile that lies in the grid.
    fn part_in(&self, grid: Grid) -> Rect {
        Rect::new(self.corner, SIDE as i64, SIDE as i64)
            .intersection(grid.room())
            .expect("it was made for a cell of the grid")
    }
}
