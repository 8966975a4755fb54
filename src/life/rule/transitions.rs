//! A rule of two states, as a table over the 3x3 square.

use crate::life::generation::Generation;

// The bits of a square, as MAP rules number them.
pub(super) const NW: usize = 256;
pub(super) const N: usize = 128;
pub(super) const NE: usize = 64;
pub(super) const W: usize = 32;
pub(super) const CENTRE: usize = 16;
pub(super) const E: usize = 8;
pub(super) const SW: usize = 4;
pub(super) const S: usize = 2;
pub(super) const SE: usize = 1;

pub(super) const SQUARES: usize = 512;
pub(super) const FULL: usize = SQUARES - 1;
pub(super) const MOORE: usize = FULL - CENTRE;
pub(super) const HEXAGONAL: usize = MOORE - NE - SW;
pub(super) const VON_NEUMANN: usize = N + E + S + W;
/// Every other side of a hexagon.
pub(super) const TRIPOD: usize = N + W + SE;

/// Whether the centre lives next, for each 3x3 square read as nine bits with north-west highest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Transitions {
    words: [u64; 8],
    /// The neighbours that it is written for. It may heed fewer.
    neighbours: u16,
}

impl Transitions {
    /// Builds the table. Its neighbours are von Neumann's or a hexagon's if it heeds just those, and otherwise all
    /// eight.
    pub fn from_fn(lives: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for square in (0..SQUARES).filter(|&square| lives(square)) {
            words[square / 64] |= 1 << (square % 64);
        }
        let table = Self { words, neighbours: MOORE as u16 };
        let heeds = |cell: &usize| (0..SQUARES).any(|square| table.get(square) != table.get(square ^ cell));
        let heeded = [NW, N, NE, W, E, SW, S, SE].into_iter().filter(heeds).sum();
        if [VON_NEUMANN, HEXAGONAL].contains(&heeded) { table.written_for(heeded) } else { table }
    }

    /// The same table, with the neighbours that a notation names. They must include all that it heeds.
    pub(super) fn written_for(self, neighbours: usize) -> Self {
        Self { neighbours: neighbours as u16, ..self }
    }

    pub fn get(self, square: usize) -> bool {
        (self.words[square / 64] >> (square % 64)) & 1 == 1
    }

    /// One of Wolfram's even rules: no cell dies, and the three above decide a birth.
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_fn(|square| square & CENTRE != 0 || (number >> (square / NE)) & 1 == 1)
    }

    pub(super) fn wolfram_number(self) -> Option<u8> {
        let number = (0..8).map(|above| u8::from(self.get(above * NE)) << above).sum();
        (number % 2 == 0 && self == Self::wolfram(number)).then_some(number)
    }

    /// A bit for each square, from the lowest.
    pub fn words(self) -> [u64; 8] {
        self.words
    }

    /// The neighbours that it is written for: those of von Neumann, of a hexagon or of a tripod, or all eight.
    pub fn neighbours(self) -> usize {
        self.neighbours.into()
    }

    /// The same, as places of the square in reading order.
    pub(super) fn neighbour_places(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |place| (self.neighbours >> (8 - place)) & 1 == 1)
    }

    /// Whether a cell is born with no neighbours.
    pub(super) fn has_b0(self) -> bool {
        self.get(0)
    }

    /// Whether empty space fills, and then empties again.
    pub(super) fn strobes(self) -> bool {
        self.has_b0() && !self.get(FULL)
    }

    /// Golly hides a live background by showing the complement, and so do we.
    pub(in crate::life) fn is_shown_inverted(self, generation: Generation) -> bool {
        self.has_b0() && (!self.strobes() || generation % 2 == 1)
    }

    /// The table without B0 that takes the cells shown at `generation` to those shown next.
    pub(super) fn shown_from(self, generation: Generation) -> Self {
        if !self.has_b0() {
            return self;
        }
        let flip = if self.is_shown_inverted(generation) { FULL } else { 0 };
        Self::from_fn(|square| self.get(square ^ flip) != self.get(flip)).written_for(self.neighbours())
    }

    /// What becomes of the middle one of nine cells in reading order.
    pub fn lives(self, square: [bool; 9]) -> bool {
        self.get(square.into_iter().fold(0, |bits, is_live| bits * 2 + usize::from(is_live)))
    }

    /// The table as counts of all eight neighbours, if it is totalistic.
    pub fn counts(self) -> Option<Counts> {
        self.counts_over(MOORE)
    }

    /// The rule that only counts and differs from this one in the fewest squares, and those squares.
    pub fn nearest_counts(self) -> (Counts, Self) {
        let mut votes = [[0; 9]; 2];
        for square in 0..SQUARES {
            votes[usize::from(square & CENTRE != 0)][(square & MOORE).count_ones() as usize] +=
                if self.get(square) { 1 } else { -1 };
        }
        let [birth, survival] =
            votes.map(|votes| (0..9).filter(|&count| votes[count] > 0).map(|count| 1 << count).sum());
        let counts = Counts { birth, survival };
        let counted = Counts { birth, survival }.transitions();
        (counts, Self::from_fn(|square| self.get(square) != counted.get(square)))
    }

    pub(super) fn counts_over(self, neighbours: usize) -> Option<Counts> {
        let half = |centre: usize| {
            let living = (0..SQUARES).filter(|square| square & CENTRE == centre && self.get(*square));
            living.fold(0, |counts, square| counts | (1 << (square & neighbours).count_ones()))
        };
        let counts = Counts { birth: half(0), survival: half(CENTRE) };
        (counts.transitions_over(neighbours) == self).then_some(counts)
    }
}

/// A totalistic rule. Bit n of each field is set if n live neighbours give life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self = Self { birth: 0b1000, survival: 0b1100 };

    pub fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth } >> neighbours) & 1 == 1
    }

    pub fn transitions(self) -> Transitions {
        self.transitions_over(MOORE)
    }

    pub(super) fn transitions_over(self, neighbours: usize) -> Transitions {
        Transitions::from_fn(|square| self.lives(square & CENTRE != 0, (square & neighbours).count_ones()))
            .written_for(neighbours)
    }
}
