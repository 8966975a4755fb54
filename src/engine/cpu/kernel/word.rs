//! A vector whose lanes are rows of cells. Bit x of a lane is the cell in column x.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u64x8};

pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bits for T {}

/// The ones and the twos of a sum of three bits.
#[inline(always)]
pub(super) fn add<T: Bits>(a: T, b: T, c: T) -> [T; 2] {
    [a ^ b ^ c, a & b | (a ^ b) & c]
}

/// A vector of rows that can be shifted by one cell. What comes in from beyond an edge is dead.
pub(crate) trait Word: Bits {
    type Simd: Simd;
    /// Its size, in numbers of 64 bits.
    const NUMBERS: usize;

    /// For each cell, the one to the west of it.
    fn west(self) -> Self;
    fn east(self) -> Self;
    /// For each lane, the one before it.
    fn earlier_lanes(self) -> Self;
    fn later_lanes(self) -> Self;
    fn load(simd: Self::Simd, numbers: &[u64]) -> Self;
    fn store(self, numbers: &mut [u64]);
}

macro_rules! word {
    ($vector:ident, $numbers:literal) => {
        impl<S: Simd> Word for $vector<S> {
            type Simd = S;
            const NUMBERS: usize = $numbers;

            #[inline(always)]
            fn west(self) -> Self {
                self + self
            }

            #[inline(always)]
            fn east(self) -> Self {
                self >> 1
            }

            #[inline(always)]
            fn earlier_lanes(self) -> Self {
                self.shift_elements_right::<1>(0)
            }

            #[inline(always)]
            fn later_lanes(self) -> Self {
                self.shift_elements_left::<1>(0)
            }

            #[inline(always)]
            fn load(simd: S, numbers: &[u64]) -> Self {
                Self::from_slice(simd, bytemuck::cast_slice(&numbers[..$numbers]))
            }

            #[inline(always)]
            fn store(self, numbers: &mut [u64]) {
                self.store_slice(bytemuck::cast_slice_mut(&mut numbers[..$numbers]));
            }
        }
    };
}

word!(u32x8, 4);
word!(u64x8, 8);

/// The columns in which any of eight rows has a cell.
#[inline(always)]
pub(crate) fn any_lane<S: Simd>(rows: u64x8<S>) -> u64 {
    let (low, high) = rows.split();
    let (low, high) = (low | high).split();
    let pair = low | high;
    pair[0] | pair[1]
}

/// Several vectors, which the operators of bits treat one by one.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<V, const N: usize>(pub [V; N]);

macro_rules! one_by_one {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: Bits, const N: usize> $operator for Vectors<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for n in 0..N {
                    self.0[n] = self.0[n].$method(other.0[n]);
                }
                self
            }
        }
    )+};
}

one_by_one!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<V: Bits, const N: usize> Not for Vectors<V, N> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for n in 0..N {
            self.0[n] = !self.0[n];
        }
        self
    }
}

/// Eight rows of 128 cells: their western halves, and their eastern ones.
pub(crate) type WideWord<S> = Vectors<u64x8<S>, 2>;

impl<S: Simd> Word for WideWord<S> {
    type Simd = S;
    const NUMBERS: usize = 16;

    #[inline(always)]
    fn west(self) -> Self {
        Self([self.0[0].west(), self.0[1] << 1 | self.0[0] >> 63])
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self([self.0[0] >> 1 | self.0[1] << 63, self.0[1].east()])
    }

    #[inline(always)]
    fn earlier_lanes(self) -> Self {
        Self([self.0[0].earlier_lanes(), self.0[1].earlier_lanes()])
    }

    #[inline(always)]
    fn later_lanes(self) -> Self {
        Self([self.0[0].later_lanes(), self.0[1].later_lanes()])
    }

    #[inline(always)]
    fn load(simd: S, numbers: &[u64]) -> Self {
        Self([Word::load(simd, numbers), Word::load(simd, &numbers[8..])])
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u64]) {
        self.0[0].store(numbers);
        self.0[1].store(&mut numbers[8..]);
    }
}
