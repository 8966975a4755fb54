//! A table as bit masks: for each cell of the square and each state, the rows that allow it.

use super::lines::{Rows, SetId};
use super::text::MIDDLE;

pub(crate) struct RowMasks {
    pub states: usize,
    /// The cells of the square that matter.
    pub places: &'static [usize],
    /// The length of one mask, in words.
    pub words: usize,
    /// The masks, ordered by the index of the place and then by the state.
    pub masks: Vec<u32>,
    /// The state that each row gives.
    pub results: Vec<u8>,
}

impl RowMasks {
    pub(super) fn of(Rows { states, neighbours, sets, rows }: &Rows) -> Self {
        let places = neighbours.in_tree_order();
        let words = rows.len().div_ceil(32);
        let mut masks = vec![0; places.len() * states * words];
        for (word, rows) in rows.chunks(32).enumerate() {
            for (index, &place) in places.iter().enumerate() {
                let has =
                    |set: SetId| rows.iter().rfold(0, |bits, row| bits << 1 | u32::from(row.square[place] == set));
                let mut done = 0;
                for (bit, row) in rows.iter().enumerate() {
                    if (done >> bit) & 1 == 0 {
                        let alike = has(row.square[place]);
                        done |= alike;
                        for &state in &sets[row.square[place] as usize] {
                            masks[(index * states + usize::from(state)) * words + word] |= alike;
                        }
                    }
                }
            }
        }
        Self { states: *states, places, words, masks, results: rows.iter().map(|row| row.result).collect() }
    }

    pub(super) fn mask(&self, index: usize, state: usize) -> &[u32] {
        &self.masks[(index * self.states + state) * self.words..][..self.words]
    }

    pub(super) fn next_state(&self, square: [u8; 9]) -> u8 {
        let matching = |word: usize| {
            self.places
                .iter()
                .enumerate()
                .fold(!0, |rows, (index, &place)| rows & self.mask(index, square[place].into())[word])
        };
        self.first_result((0..self.words).map(matching)).unwrap_or(square[MIDDLE])
    }

    /// The state that the first row in a mask gives.
    pub(super) fn first_result(&self, rows: impl Iterator<Item = u32>) -> Option<u8> {
        let (word, bits) = rows.enumerate().find(|(_, bits)| *bits != 0)?;
        Some(self.results[32 * word + bits.trailing_zeros() as usize])
    }
}
