//! Investigator, which adds to a rule of two states nineteen fixed ones that kill, give birth, or count as alive.

use super::transitions::Transitions;

pub(super) const NAME: &str = "Investigator";

/// The names and the usual colours.
#[rustfmt::skip]
pub(super) const STATES: [(&str, u32); 21] = [
    ("dead", 0), ("alive", 0x00ec5b), ("killer, alive", 0x00c0fe), ("killer, dead", 0xfe0000), ("always alive", 0xfefefe),
    ("always dead", 0x4b4b4b), ("blinking killer, alive", 0xef29fe), ("blinking killer, dead", 0x400080),
    ("egg, alive", 0xfee600), ("egg, dead", 0x968000), ("blinking, alive", 0x82c800), ("blinking, dead", 0x007828),
    ("blinking egg, alive", 0xfe8c00), ("blinking egg, dead", 0x8c4600), ("inverter", 0x0000fe), ("catalyst", 0xc0c0c0),
    ("killing catalyst", 0x808080), ("alive to the dead", 0xfe708c), ("alive to the living", 0xae00a8),
    ("blinking, alive to the dead", 0x00987f), ("blinking, alive to the living", 0x00493b),
];

/// A live cell dies beside any of these.
pub(super) const KILLERS: &[u8] = &[2, 3, 6, 7, 14, 16];
/// A dead cell is born beside any of these.
pub(super) const EGGS: &[u8] = &[8, 9, 12, 13, 14];
/// Beside any of these, the rule gives birth only if some neighbour is in state 1.
pub(super) const CATALYSTS: &[u8] = &[15, 16];

/// Whether a neighbour in some state is alive, as a cell that is dead or alive sees it.
pub(super) fn seems_alive(state: u8, to_the_living: bool) -> bool {
    matches!((state, to_the_living), (1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16, _) | (17 | 19, false) | (18 | 20, true))
}

/// What a state from 2 up becomes, whatever is round it.
pub(super) fn next_fixed_state(state: u8) -> u8 {
    match state {
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}

pub(super) fn next_state(transitions: Transitions, square: [u8; 9]) -> u8 {
    let beside = |states: &[u8]| transitions.neighbour_places().any(|place| states.contains(&square[place]));
    let lives = || transitions.lives(square.map(|state| seems_alive(state, square[4] == 1)));
    match square[4] {
        0 => (beside(EGGS) || (lives() && (beside(&[1]) || !beside(CATALYSTS)))).into(),
        1 => (lives() && !beside(KILLERS)).into(),
        fixed => next_fixed_state(fixed),
    }
}
