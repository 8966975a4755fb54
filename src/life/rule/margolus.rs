//! Margolus rules, which cut the grid into blocks of 2x2 cells and replace each block by another. The cuts move by one
//! cell across and down in every generation.

use std::fmt;

use anyhow::{Context, Result, ensure};

use crate::life::generation::Generation;
use crate::life::phase::Phase;
use crate::support::quoted;

const FULL: u8 = 15;

/// What each block becomes. A block is a number: 1 for its top left cell, 2 for its top right, and 4 and 8 below those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Margolus(pub(super) [u8; 16]);

impl Margolus {
    /// LifeViewer's `m0,8,4,…` or MCell's `ms,d0;8;4;…`, in lower case. `None` if the text starts like neither.
    pub(super) fn parse(text: &str) -> Option<Result<Self>> {
        let list = text.strip_prefix("ms,d").or(text.strip_prefix('m').filter(|list| list.contains([',', ';'])))?;
        let rule = || {
            let block = |text: &str| {
                let block = text.parse::<u8>().ok().filter(|&block| block <= FULL);
                block.with_context(|| format!("{} is not a block, which is a number from 0 to 15", quoted(text)))
            };
            let blocks = list.split([',', ';']).map(block).collect::<Result<Vec<u8>>>()?;
            ensure!(blocks.len() == 16, "a Margolus rule has 16 numbers, not {}", blocks.len());
            Ok(Self(std::array::from_fn(|at| blocks[at])))
        };
        list.starts_with(|c: char| c.is_ascii_digit()).then(rule)
    }

    /// Whether empty space fills, and then empties again.
    pub(super) fn strobes(self) -> bool {
        self.0[0] == FULL && self.0[usize::from(FULL)] == 0
    }

    /// As in LifeViewer, a rule that strobes shows its odd generations inverted. This takes the cells shown at
    /// `generation` to those shown next.
    pub(super) fn shown_from(self, generation: Generation) -> Self {
        match (self.strobes(), generation % 2) {
            (false, _) => self,
            (true, 0) => Self(self.0.map(|block| FULL - block)),
            (true, _) => Self(std::array::from_fn(|block| self.0[usize::from(FULL) - block])),
        }
    }

    /// Whether a cell is in the right column of its block, and whether it is in the bottom row.
    pub(super) fn place_in_block(phase: Phase) -> [bool; 2] {
        [phase.column ^ phase.generation, phase.row ^ phase.generation]
    }

    /// Whether the middle one of nine cells in reading order lives next.
    pub(super) fn lives(self, square: [u8; 9], phase: Phase) -> bool {
        let [right, bottom] = Self::place_in_block(phase).map(usize::from);
        let corner = 4 - right - 3 * bottom;
        let block = square[corner] + 2 * square[corner + 1] + 4 * square[corner + 3] + 8 * square[corner + 4];
        (self.0[usize::from(block)] >> (right + 2 * bottom)) & 1 == 1
    }
}

impl fmt::Display for Margolus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "M{}", self.0.map(|block| block.to_string()).join(","))
    }
}
