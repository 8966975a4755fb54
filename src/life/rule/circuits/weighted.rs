//! A small neighbourhood of weights as a circuit of adders.

use std::collections::VecDeque;

use super::PLACES;
use crate::life::bits::set_bits;
use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::larger::Larger;
use crate::life::tiling::Tiling;

/// Whether a cell lives next. `state_weights` has the bits of the weight of the state at each of the [`PLACES`].
pub(super) fn lives_by_weights(
    circuit: &mut Circuit,
    rule: &Larger,
    state_weights: &[Vec<Wire>],
    is_alive: Wire,
    points_up: Wire,
) -> Wire {
    let is_flipped = if rule.weights.neighbourhood().tiling() == Tiling::Triangles { points_up } else { Wire::FALSE };
    // The bits to add, by their power of two. A bit that is to be taken away is added inverted, which gives too much.
    let (mut columns, mut excess) = (vec![VecDeque::new(); 32], 0);
    for (place, [x, y]) in PLACES.into_iter().enumerate() {
        let weight = rule.weights.at(x, y);
        let opposite = PLACES.iter().position(|&other| other == [x, -y]).filter(|_| rule.weights.at(x, -y) != weight);
        for (state_bit, &upright) in state_weights[place].iter().enumerate().filter(|_| weight != 0) {
            let bit = circuit.choose(is_flipped, upright, state_weights[opposite.unwrap_or(place)][state_bit]);
            for power in set_bits(weight.unsigned_abs().into()).map(|power| power as usize + state_bit) {
                columns[power].push_back(if weight < 0 { !bit } else { bit });
                excess += i64::from(weight < 0) << power;
            }
        }
    }
    let sum = added(circuit, columns);
    let counts = rule.possible_counts();
    let [is_born, survives] = [false, true].map(|is_alive| {
        let middle = i64::from(rule.weights.at(0, 0)) * i64::from(rule.state_weight(is_alive.into()));
        let sums = 0..(1 << sum.len()).min(counts.end() + excess + 1);
        circuit.is_among(&sum, &Vec::from_iter(sums.map(|sum| rule.lives(is_alive, sum - excess - middle))))
    });
    circuit.choose(is_alive, is_born, survives)
}

/// The bits of the sum, lowest first. Bits are added in the order that they came, so the three of a row go together, and
/// a compiler can share that adder between the cells above and below.
fn added(circuit: &mut Circuit, mut columns: Vec<VecDeque<Wire>>) -> Vec<Wire> {
    let mut sum = Vec::new();
    while columns[sum.len()..].iter().any(|column| !column.is_empty()) {
        let power = sum.len();
        while columns[power].len() > 1 {
            let [low, carry] = circuit.add([(); 3].map(|()| columns[power].pop_front().unwrap_or(Wire::FALSE)));
            columns[power].push_back(low);
            columns[power + 1].push_back(carry);
        }
        sum.push(columns[power].pop_front().unwrap_or(Wire::FALSE));
    }
    sum
}
