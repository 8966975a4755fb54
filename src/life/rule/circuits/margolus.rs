//! A Margolus rule as a circuit. It is the twin of `Margolus::lives`.

use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::margolus::Margolus;

/// Whether the middle one of nine cells lives next, given whether it is at the right of its block, and at the bottom.
pub(super) fn lives_in_block(
    circuit: &mut Circuit,
    rule: Margolus,
    square: &[Wire],
    [right, bottom]: [Wire; 2],
) -> Wire {
    let [above, beside, below] = [0, 3, 6].map(|row| circuit.choose(right, square[row + 2], square[row]));
    // The rest of the block as the cell sees it, so that a rule with symmetries does the same at all four places.
    let block = [square[4], beside, circuit.choose(bottom, square[7], square[1]), circuit.choose(bottom, below, above)];
    let [top_left, top_right, bottom_left, bottom_right] = [0, 1, 2, 3].map(|place: usize| {
        let as_it_lies = |seen: usize| (0..4).map(|cell| ((seen >> cell) & 1) << (cell ^ place)).sum::<usize>();
        circuit.is_among(&block, &Vec::from_iter((0..16).map(|seen| (rule.0[as_it_lies(seen)] >> place) & 1 == 1)))
    });
    let rows = [circuit.choose(right, top_left, top_right), circuit.choose(right, bottom_left, bottom_right)];
    circuit.choose(bottom, rows[0], rows[1])
}
