//! History and Super, which add states that mark cells to a rule of two states.

use super::transitions::Transitions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Marks {
    /// The first seven states of Super.
    History,
    Super,
}

/// It never changes, and kills the cells beside it.
pub(crate) const BOUNDARY: u8 = 6;

/// The names and the usual colours.
#[rustfmt::skip]
pub(super) const STATES: [(&str, u32); 26] = [
    ("dead", 0), ("alive", 0x00ff00), ("was alive", 0x0000a0), ("marked, alive", 0xd8ffd8), ("marked, dead", 0xff0000),
    ("start, alive", 0xffff00), ("boundary", 0x606060), ("second mark, alive", 0xff69b4), ("second mark, dead", 0x800080),
    ("first colour, alive", 0x00bfff), ("first colour, dead", 0x004080), ("second colour, alive", 0x40e0d0),
    ("second colour, dead", 0x008040), ("alive, no trail", 0xffffff), ("label, fading", 0xff6347),
    ("alive, no trail", 0xfa8072), ("label, waiting", 0xffa500), ("alive, no trail", 0xbdb76b), ("label, cycling", 0xc0c000),
    ("alive, no trail", 0xc0ff00), ("label, cycling", 0x00c0c0), ("alive, no trail", 0x9370db), ("label, cycling", 0xc000c0),
    ("alive, no trail", 0xdda0dd), ("label, waiting", 0x8b4513), ("alive, no trail", 0xf5deb3),
];

impl Marks {
    pub fn name(self) -> &'static str {
        if self == Self::History { "History" } else { "Super" }
    }

    pub(super) fn states(self) -> u16 {
        if self == Self::History { 7 } else { 26 }
    }

    pub(super) fn next_state(transitions: Transitions, square: [u8; 9]) -> u8 {
        const ODD: u32 = 0xaaaa_aaaa;
        let (state, lives) = (square[4], transitions.lives(square.map(|state| state % 2 == 1)));
        // A bit for each state that a neighbour has. Which cells are neighbours matters only to the rarer states.
        let neighbours =
            if square.iter().any(|&state| state >= BOUNDARY) { transitions.neighbours() } else { 0b111_101_111 };
        let near = (0..9).filter(|at| (neighbours >> (8 - at)) & 1 == 1).fold(0, |near, at| near | 1u32 << square[at]);
        let beside = |state: u8| (near >> state) & 1 == 1;
        let is_alive = state % 2 == 1;
        match state {
            BOUNDARY => BOUNDARY,
            7 | 8 | 13.. if beside(BOUNDARY) => 0,
            _ if is_alive && lives && !beside(BOUNDARY) => state,
            5 => 4,
            13.. if is_alive => 0,
            _ if is_alive => state + 1,
            4 | 8 if lives => state - 1,
            _ if lives => born_of(near & ODD),
            14 => 0,
            16 if near & ODD != 0 || beside(14) => 14,
            24 if near & ODD != 0 || beside(14) || beside(18) => 18,
            18 if beside(22) => 22,
            20 if beside(18) => 18,
            22 if beside(20) => 20,
            _ => state,
        }
    }
}

/// The state of a newborn cell. `parents` has a bit for each state that a live neighbour has.
fn born_of(parents: u32) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    match (highest, parents & !(1 << highest)) {
        (9.., 0) | (13.., 0b1000) | (9 | 11, 0b1000_0000) => highest,
        _ if parents != 0 && parents & 0b1010_0010_1010 == 0 => 13,
        _ => 1,
    }
}
