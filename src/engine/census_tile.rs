//! What an engine finds in one tile of a census. `docs/internals/objects.md` explains the terms.

use crate::life::{Cell, CellList, Point};

/// The cells that a tile holds beyond each side of the part that it counts.
pub(crate) const CENSUS_MARGIN: u32 = 256;
/// How far into the margin clusters are looked for. The host looks 64 cells round each that it is given.
pub(crate) const CENSUS_REACH: u32 = CENSUS_MARGIN - 64;

/// A quiet cluster that fits 8 by 8 cells. See `shaders/census/sort.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct SmallCluster {
    place: u32,
    rows: [u32; 2],
}

impl SmallCluster {
    /// `corner` is in the leader's row, less than 8 cells to the west of it.
    pub fn new(leader: Cell, corner: Cell, shape: u64) -> Self {
        let place = ((leader.x - corner.x) << 28 | leader.y << 14 | leader.x) as u32;
        Self { place, rows: [shape as u32, (shape >> 32) as u32] }
    }

    /// The first cell of its envelope.
    pub fn leader(&self) -> Cell {
        cell_at(self.place)
    }

    pub fn corner(&self) -> Cell {
        self.leader().shifted([-((self.place >> 28) as i32), 0])
    }

    /// A byte for each row from its corner, with the first cell lowest.
    pub fn shape(&self) -> u64 {
        u64::from(self.rows[1]) << 32 | u64::from(self.rows[0])
    }

    pub fn cells(&self) -> CellList {
        (0..64).filter(|bit| (self.shape() >> bit) & 1 == 1).map(|bit| Cell::live(bit % 8, bit / 8)).collect()
    }
}

/// A place as the shaders pack it, in 14 bits for each axis.
pub(super) fn cell_at(place: u32) -> Cell {
    Cell::live((place & 0x3fff) as i32, ((place >> 14) & 0x3fff) as i32)
}

/// One tile of a census. Its cells are counted from the corner of its margin.
pub(crate) struct CensusTile {
    /// That corner in the world.
    pub corner: Point,
    /// Its size without the margin.
    pub size: [u32; 2],
    /// The small clusters whose leaders the tile owns.
    pub small: Vec<SmallCluster>,
    /// The leaders of all other clusters, also in most of the margin, among some cells that lead nothing.
    pub leftovers: Vec<Cell>,
    /// Every cell, row by row, unless there are no leftovers.
    pub cells: Vec<u128>,
}

impl CensusTile {
    /// Whether a cell is in the part that this tile counts.
    pub fn owns(&self, cell: Cell) -> bool {
        [cell.x, cell.y].into_iter().zip(self.size).all(|(at, side)| (at as u32).wrapping_sub(CENSUS_MARGIN) < side)
    }

    /// The 128 cells from a place eastward, with the first lowest.
    pub fn row(&self, x: i32, y: i32) -> u128 {
        let columns = (self.size[0] + 2 * CENSUS_MARGIN).div_ceil(128) as i32;
        let word = |column: i32| {
            let index = usize::try_from(y * columns + column).ok().filter(|_| (0..columns).contains(&column));
            index.and_then(|index| self.cells.get(index).copied()).unwrap_or(0)
        };
        let column = x.div_euclid(128);
        let skipped = x.rem_euclid(128) as u32;
        word(column) >> skipped | word(column + 1).unbounded_shl(128 - skipped)
    }
}
