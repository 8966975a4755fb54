//! Rules, each held as a table over the 3x3 square and a number of states.

mod hensel;
mod parse;
mod print;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use super::Cell;
use super::generation::Generation;
use super::serde_text::serde_as_text;

/// Well-known rules by name.
pub(crate) const NAMED_RULES: [(&str, &str); 24] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Anneal", "B4678/S35678"),
    ("Diamoeba", "B35678/S5678"),
    ("Morley", "B368/S245"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("Replicator", "B1357/S1357"),
    ("Gnarl", "B1/S1"),
    ("AntiLife", "B0123478/S01234678"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Frogs", "12/34/3"),
    ("Fireworks", "2/13/21"),
];

// The bits of a square, as MAP rules number them.
const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const CENTRE: usize = 16;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;

const SQUARES: usize = 512;
const FULL: usize = SQUARES - 1;
const MOORE: usize = FULL - CENTRE;
const HEXAGONAL: usize = MOORE - NE - SW;
const VON_NEUMANN: usize = N + E + S + W;

/// Whether the centre lives next, for each 3x3 square read as nine bits with north-west highest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Transitions([u64; 8]);

impl Transitions {
    pub fn from_fn(lives: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for square in (0..SQUARES).filter(|&square| lives(square)) {
            words[square / 64] |= 1 << (square % 64);
        }
        Self(words)
    }

    pub fn get(self, square: usize) -> bool {
        (self.0[square / 64] >> (square % 64)) & 1 == 1
    }

    /// A one-dimensional rule, which draws each generation as a row below the last: no cell dies, and the three
    /// above decide a birth.
    fn wolfram(number: u8) -> Self {
        Self::from_fn(|square| square & CENTRE != 0 || (number >> (square / NE)) & 1 == 1)
    }

    fn wolfram_number(self) -> Option<u8> {
        let number = (0..8).map(|above| u8::from(self.get(above * NE)) << above).sum();
        (number % 2 == 0 && self == Self::wolfram(number)).then_some(number)
    }

    /// A bit for each square, from the lowest.
    pub fn words(self) -> [u64; 8] {
        self.0
    }

    /// The table as counts of all eight neighbours, if it is totalistic.
    pub fn counts(self) -> Option<Counts> {
        self.counts_over(MOORE)
    }

    fn counts_over(self, neighbours: usize) -> Option<Counts> {
        let half = |centre: usize| {
            let living = (0..SQUARES).filter(|square| square & CENTRE == centre && self.get(*square));
            living.fold(0, |counts, square| counts | (1 << (square & neighbours).count_ones()))
        };
        let counts = Counts { birth: half(0), survival: half(CENTRE) };
        (counts.transitions_over(neighbours) == self).then_some(counts)
    }
}

/// Bit n of each half says what n live neighbours do.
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

    fn transitions_over(self, neighbours: usize) -> Transitions {
        Transitions::from_fn(|square| self.lives(square & CENTRE != 0, (square & neighbours).count_ones()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    transitions: Transitions,
    states: u16,
}

impl Rule {
    pub fn new(transitions: Transitions, states: u16) -> Result<Self> {
        ensure!((2..=256).contains(&states), "a Generations rule has from 2 to 256 states");
        ensure!(states == 2 || !transitions.get(0), "a Generations rule cannot have B0");
        Ok(Self { transitions, states })
    }

    pub fn life() -> Self {
        Self { transitions: Counts::LIFE.transitions(), states: 2 }
    }

    pub fn transitions(self) -> Transitions {
        self.transitions
    }

    /// Dead, alive, and the dying states of a Generations rule.
    pub fn states(self) -> u16 {
        self.states
    }

    /// The bits that one cell needs.
    pub fn bit_planes(self) -> u32 {
        (self.states - 1).ilog2() + 1
    }

    pub fn name(self) -> Option<&'static str> {
        let text = self.to_string();
        NAMED_RULES.iter().find(|(_, rule)| *rule == text).map(|(name, _)| *name)
    }

    pub fn check_state(self, state: u8) -> Result<()> {
        ensure!(u16::from(state) < self.states, "the pattern has cells in state {state}, which the rule {self} lacks");
        Ok(())
    }

    /// Those of the eight ways to flip and turn a pattern that do not change how it behaves.
    pub fn orientations(self) -> Vec<u32> {
        let turned = |square: usize, orientation: u32| {
            let cells = (0..9)
                .filter(|bit| (square >> bit) & 1 == 1)
                .map(|bit| Cell::live(1 - bit % 3, 1 - bit / 3).oriented(orientation));
            cells.map(|cell| 1 << (4 - cell.x - 3 * cell.y)).sum()
        };
        (0..8)
            .filter(|&way| Transitions::from_fn(|square| self.transitions.get(turned(square, way))) == self.transitions)
            .collect()
    }

    /// Whether two cells can affect each other from opposite corners of a square that is otherwise empty.
    pub fn joins_corners(self) -> bool {
        [NW + SE, NE + SW, NW, NE, SW, SE].into_iter().any(|square| self.transitions.get(square))
    }

    /// What becomes of the middle one of nine cells in reading order, under a rule without B0.
    pub fn next_state(self, square: [u8; 9]) -> u8 {
        match square[4] {
            0 | 1 if self.transitions.get(square.iter().fold(0, |bits, &state| bits * 2 + usize::from(state == 1))) => {
                1
            }
            0 => 0,
            state => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    pub fn has_b0(self) -> bool {
        self.transitions.get(0)
    }

    /// Whether the true background alternates between dead and alive.
    pub fn strobes(self) -> bool {
        self.has_b0() && !self.transitions.get(FULL)
    }

    /// Whether a nearly empty region can fill in one step, and so can flash.
    pub fn can_flash(self) -> bool {
        let most = if self.states == 2 { 2 } else { 1 };
        (0..SQUARES).any(|square| square & CENTRE == 0 && square.count_ones() <= most && self.transitions.get(square))
    }

    /// Golly hides a live background by showing the complement, and so do we.
    pub fn shown_inverted(self, generation: Generation) -> bool {
        self.has_b0() && (!self.strobes() || generation % 2 == 1)
    }

    /// The table that takes the cells shown at `generation` to those shown next. It never has B0.
    pub fn shown_transitions(self, generation: Generation) -> Transitions {
        let flip = if self.shown_inverted(generation) { FULL } else { 0 };
        Transitions::from_fn(|square| self.transitions.get(square ^ flip) != self.transitions.get(flip))
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

serde_as_text!(Rule);
