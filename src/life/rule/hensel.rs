//! Hensel's letters, which name an arrangement of neighbours up to rotation and reflection.

use std::sync::LazyLock;

use super::transitions::{E, HEXAGONAL, MOORE, N, NE, NW, S, SE, SQUARES, SW, W};
use crate::life::Orientation;

/// One arrangement for each letter, with up to four neighbours. Those of five to seven are their complements.
#[rustfmt::skip]
const EXAMPLES: [(char, usize); 31] = [
    ('c', NE), ('e', N),
    ('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW),
    ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NE | E | SE), ('j', N | E | SE),
    ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
    ('j', N | E | S | SW), ('k', N | E | SE | SW), ('n', NE | E | SE | SW), ('q', N | NE | E | SW),
    ('r', N | NE | E | S), ('t', N | SE | S | SW), ('w', NE | E | S | SW), ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

/// The letter for the neighbours in a square; none and all eight have no letter.
pub(super) fn letter(square: usize) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; SQUARES]> = LazyLock::new(|| {
        let mut letters = [None; SQUARES];
        for (letter, example) in EXAMPLES {
            for image in Orientation::all().map(|orientation| orientation.apply_to_square(example)) {
                letters[image] = Some(letter);
                if image.count_ones() < 4 {
                    letters[MOORE ^ image] = Some(letter);
                }
            }
        }
        letters
    });
    LETTERS[square & MOORE]
}

/// The letters for a count of neighbours, in alphabetical order, each with one arrangement.
pub(super) fn letters(count: u32) -> impl Iterator<Item = (char, usize)> {
    let flip = if count > 4 { MOORE } else { 0 };
    let examples = EXAMPLES.into_iter().map(move |(letter, example)| (letter, example ^ flip));
    examples.filter(move |(_, example)| example.count_ones() == count)
}

/// Ortho, meta or para, for two to four of a hexagon's neighbours.
pub(super) fn hexagonal_letter(neighbours: usize) -> Option<char> {
    const RING: [usize; 6] = [N, E, SE, S, W, NW];
    let fewer = if neighbours.count_ones() == 4 { HEXAGONAL ^ neighbours } else { neighbours };
    let pairs =
        |apart: usize| (0..6).filter(|&at| fewer & RING[at] != 0 && fewer & RING[(at + apart) % 6] != 0).count();
    match (fewer.count_ones(), pairs(1)) {
        (2, 1) | (3, 2) => Some('o'),
        (2, _) if pairs(2) == 1 => Some('m'),
        (3, 1) => Some('m'),
        (2 | 3, _) => Some('p'),
        _ => None,
    }
}
