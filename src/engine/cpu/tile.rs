//! The plane is cut into tiles of 48 by 48 cells. With a margin of 8 from its neighbours, one fills the kernel's square.

use std::ops::Range;

pub(super) use super::kernel::MARGIN;
use super::kernel::SQUARE_SIDE;
use crate::life::{Point, Rect};

pub(super) const SIDE: usize = SQUARE_SIDE - 2 * MARGIN;
/// The bits of a row that are the tile's own.
pub(super) const OWN_COLUMNS: u64 = ((1 << SIDE) - 1) << MARGIN;
/// The corner of the tile at place 0, 0. It puts the origin near the tile's middle, and keeps each leaf of a tree
/// within one tile.
const FIRST_CORNER: Point = Point { x: -16, y: -15 };

/// One bit of each cell's state, row by row. Column x is bit `MARGIN + x`, as it is in the kernel's square.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Plane(pub [u64; SIDE]);

impl Plane {
    pub const EMPTY: Self = Self([0; SIDE]);

    /// The cells that have a bit in any of some planes.
    #[inline(always)]
    pub fn any_of(planes: &[Self]) -> Self {
        let mut any = planes[0];
        for plane in &planes[1..] {
            for (any, row) in any.0.iter_mut().zip(&plane.0) {
                *any |= row;
            }
        }
        any
    }
}

/// The state of the cell at one bit of one row.
pub(super) fn state_at(planes: &[Plane], row: usize, bit: u32) -> u8 {
    planes.iter().rfold(0, |state, plane| state << 1 | (plane.0[row] >> bit) as u8 & 1)
}

/// Gives some cells of one row a state.
pub(super) fn set_state(planes: &mut [Plane], row: usize, cells: u64, state: u8) {
    for (bit, plane) in planes.iter_mut().enumerate() {
        plane.0[row] = plane.0[row] & !cells | if (state >> bit) & 1 == 1 { cells } else { 0 };
    }
}

/// Where a tile is. Places sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub row: i64,
    pub column: i64,
}

/// The part of a rectangle that lies in one tile.
pub(super) struct Overlap {
    pub rows: Range<usize>,
    /// The columns, as bits of a row.
    pub columns: u64,
}

impl Place {
    pub fn of(cell: Point) -> Self {
        let along = |at: i64, first: i64| at.saturating_sub(first).div_euclid(SIDE as i64);
        Self { row: along(cell.y, FIRST_CORNER.y), column: along(cell.x, FIRST_CORNER.x) }
    }

    /// The places of the tiles that a rectangle touches, in reading order.
    pub fn all_in(rect: Rect) -> impl Iterator<Item = Self> {
        let first = Self::of(rect.corner());
        let last = Self::of(rect.end().offset(-1, -1));
        (first.row..=last.row).flat_map(move |row| (first.column..=last.column).map(move |column| Self { row, column }))
    }

    /// How many tiles a rectangle touches.
    pub fn count_in(rect: Rect) -> u128 {
        let first = Self::of(rect.corner());
        let last = Self::of(rect.end().offset(-1, -1));
        u128::from(last.row.abs_diff(first.row) + 1) * u128::from(last.column.abs_diff(first.column) + 1)
    }

    /// One of the nine round it, in reading order.
    pub fn neighbour(self, side: usize) -> Self {
        Self { row: self.row + side as i64 / 3 - 1, column: self.column + side as i64 % 3 - 1 }
    }

    pub fn rect(self) -> Rect {
        let side = SIDE as i64;
        Rect::new(FIRST_CORNER.offset(side * self.column, side * self.row), side, side)
    }

    /// The cell at one bit of one row.
    pub fn cell(self, row: usize, bit: u32) -> Point {
        self.rect().corner().offset(i64::from(bit) - MARGIN as i64, row as i64)
    }

    pub fn overlap(self, rect: Rect) -> Overlap {
        let own = self.rect();
        let Some(shared) = own.intersection(rect) else { return Overlap { rows: 0..0, columns: 0 } };
        let left = (shared.x - own.x) as usize;
        let top = (shared.y - own.y) as usize;
        Overlap { rows: top..top + shared.height as usize, columns: ((1 << shared.width) - 1) << (MARGIN + left) }
    }
}

/// Which of the nine tiles round one, itself among them, have some of its cells in their square: a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sides(u16);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const OWN: usize = 4;

    pub fn near(cells: &Plane) -> Self {
        let columns = |rows: &[u64]| rows.iter().fold(0, |columns, row| columns | row);
        Self::of_columns([columns(&cells.0[..MARGIN]), columns(&cells.0), columns(&cells.0[SIDE - MARGIN..])])
    }

    /// From the columns that have cells: in the top margin, anywhere, and in the bottom margin.
    #[inline(always)]
    pub fn of_columns([top, all, bottom]: [u64; 3]) -> Self {
        let three = |columns: u64| {
            u16::from(columns << SIDE != 0) | u16::from(columns != 0) << 1 | u16::from(columns >> SIDE != 0) << 2
        };
        Self(three(top) | three(all) << 3 | three(bottom) << 6)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        crate::life::set_bits(self.0.into()).map(|side| side as usize)
    }
}
