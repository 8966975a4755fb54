//! A place along one axis, exact to a sliver of a cell anywhere on the plane, which an `f64` is not.

use std::ops::{Add, Sub};

const FRACTION_BITS: u32 = 48;
const ONE: f64 = (1u64 << FRACTION_BITS) as f64;

/// A place in cells, where cell 0 reaches from 0 to 1. The distance between two is an `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Coordinate(i128);

impl Coordinate {
    /// Where a cell begins.
    pub fn of_cell(cell: i64) -> Self {
        Self(i128::from(cell) << FRACTION_BITS)
    }

    /// The cell that it lies in. Far beyond the plane, that is clamped.
    pub fn cell(self) -> i64 {
        (self.0 >> FRACTION_BITS).clamp(-3 << 60, 3 << 60) as i64
    }

    /// A round number from which an `f64` reaches here exactly enough. Near the origin it is 0.
    pub fn landmark(self) -> i64 {
        (self.cell() + (1 << 35)) >> 36 << 36
    }
}

impl From<f64> for Coordinate {
    fn from(cells: f64) -> Self {
        Self((cells.clamp(-1e22, 1e22) * ONE).round() as i128)
    }
}

impl Add<f64> for Coordinate {
    type Output = Self;

    fn add(self, cells: f64) -> Self {
        Self(self.0.saturating_add(Self::from(cells).0))
    }
}

impl Sub for Coordinate {
    type Output = f64;

    fn sub(self, other: Self) -> f64 {
        in_cells(self.0.saturating_sub(other.0))
    }
}

fn in_cells(fixed_point: i128) -> f64 {
    fixed_point as f64 / ONE
}

impl Sub<i64> for Coordinate {
    type Output = f64;

    /// The distance from where a cell begins.
    fn sub(self, cell: i64) -> f64 {
        self - Self::of_cell(cell)
    }
}
