//! What the two tables of the memo hold.

use super::table::{Id, Shared, Table};
use crate::life::LeafRows;

/// Of a node's last word, the bits that hold its level and its step.
const NODE_KEY: u64 = !0 << 48;
/// The node's result is in the low half of that word.
pub(super) const IS_DONE: u64 = 1 << 32;
/// A thread is working the result out.
pub(super) const IS_TAKEN: u64 = 1 << 33;

pub(super) type NodeTable = Table<3, NODE_KEY>;
pub(super) type Nodes<'a> = Shared<'a, 3, NODE_KEY>;
pub(super) type LeafTable = Table<4, { !0 }>;
pub(super) type Leaves<'a> = Shared<'a, 4, { !0 }>;

/// Four squares in reading order.
pub(super) type Quad = [Id; 4];

/// A square, and how far its middle half is to be stepped. With the longest step that its size allows, this
/// is also the node that stands for the square itself. Shorter steps are nodes of their own, and so no result
/// is ever given up for that of another step.
#[derive(Clone, Copy)]
pub(super) struct MemoKey {
    pub quarters: Quad,
    pub level: u8,
    /// The step is 2 to this power, which is at most `level - 2`.
    pub exponent: u8,
}

impl MemoKey {
    #[inline(always)]
    pub fn of([north, south, last]: [u64; 3]) -> Self {
        let quarters = [north as Id, (north >> 32) as Id, south as Id, (south >> 32) as Id];
        Self { quarters, level: (last >> 56) as u8, exponent: (last >> 48) as u8 }
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 3] {
        let [a, b, c, d] = self.quarters.map(u64::from);
        [a | b << 32, c | d << 32, u64::from(self.level) << 56 | u64::from(self.exponent) << 48]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.quarters[0] | self.quarters[1] | self.quarters[2] | self.quarters[3] == 0
    }
}

/// 16 by 16 cells of two states. Word n holds rows n, n + 4, n + 8 and n + 12, as the vectors that step it do.
pub(super) type Leaf = [u64; 4];

pub(super) fn leaf_of(rows: LeafRows) -> Leaf {
    std::array::from_fn(|word| (0..4).map(|lane| u64::from(rows[4 * lane + word]) << (16 * lane)).sum())
}

pub(super) fn rows_of(leaf: Leaf) -> LeafRows {
    std::array::from_fn(|row| (leaf[row % 4] >> (row / 4 * 16)) as u16)
}
