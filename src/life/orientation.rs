//! The eight ways to flip and turn a square.

use std::ops::Neg;

/// The axes are swapped or not, and then each is flipped or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub swaps_axes: bool,
    /// Of x, and of y.
    pub flips: [bool; 2],
}

impl Orientation {
    pub const UNCHANGED: Self = Self::numbered(0);

    /// Bit 0 of the number flips x, bit 1 flips y, and bit 2 swaps the axes. `shaders/edit/shaped.wgsl` numbers them so.
    pub const fn numbered(number: u32) -> Self {
        Self { swaps_axes: number & 4 != 0, flips: [number & 1 != 0, number & 2 != 0] }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self::numbered)
    }

    /// Moves a place about the origin.
    pub fn apply<T: Copy + Neg<Output = T>>(self, [x, y]: [T; 2]) -> [T; 2] {
        let swapped = if self.swaps_axes { [y, x] } else { [x, y] };
        [0, 1].map(|axis| if self.flips[axis] { -swapped[axis] } else { swapped[axis] })
    }

    /// Moves the cells of a 3x3 square, which has a bit for each, about its middle.
    pub fn apply_to_square(self, square: usize) -> usize {
        let moved = |bit: i32| {
            let [x, y] = self.apply([bit % 3 - 1, bit / 3 - 1]);
            1 << (4 + 3 * y + x)
        };
        (0..9).filter(|bit| (square >> bit) & 1 == 1).map(moved).sum()
    }
}
