//! A small neighbourhood of weights as a circuit of adders.

use std::collections::VecDeque;

use super::{places_of, state_at};
use crate::life::bits::set_bits;
use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::larger::Larger;
use crate::life::rule::rule::Rule;
use crate::life::tiling::Tiling;

/// From the bits of a state to those of its weight.
pub(crate) fn state_weight_circuit(rule: &Larger) -> Circuit {
    let state = state_at(0, (rule.states - 1).ilog2() as usize + 1);
    let has_bit =
        |bit: u32| Vec::from_iter((0..rule.states).map(|state| (rule.state_weight(state as u8) >> bit) & 1 == 1));
    let mut circuit = Circuit::new(state.len());
    circuit.outputs = (0..rule.weight_bits()).map(|bit| circuit.is_among(&state, &has_bit(bit))).collect();
    circuit
}

/// Whether the middle cell would be born, and whether it would survive. The inputs are the bits of the state's weight
/// at each of the rule's [places](places_of), and last whether the middle cell points up.
pub(crate) fn weighted_circuit(rule: &'static Larger) -> Circuit {
    let places = places_of(Rule::Larger(rule));
    let bits = rule.weight_bits() as usize;
    let mut circuit = Circuit::new(places.len() * bits + 1);
    let points_up = Wire::input(places.len() * bits);
    let is_flipped = if rule.weights.neighbourhood().tiling() == Tiling::Triangles { points_up } else { Wire::FALSE };
    // The bits to add, by their power of two. A bit that is to be taken away is added inverted, which gives too much.
    let mut columns = vec![VecDeque::new(); 32];
    let mut excess = 0;
    for (place, &[x, y]) in places.iter().enumerate() {
        let weight = rule.weights.at(x, y);
        let opposite = places.iter().position(|&other| other == [x, -y]).filter(|_| rule.weights.at(x, -y) != weight);
        for state_bit in (0..bits).filter(|_| weight != 0) {
            let [upright, flipped] = [place, opposite.unwrap_or(place)].map(|place| state_at(place, bits)[state_bit]);
            let bit = circuit.choose(is_flipped, upright, flipped);
            for power in set_bits(weight.unsigned_abs().into()).map(|power| power as usize + state_bit) {
                columns[power].push_back(if weight < 0 { !bit } else { bit });
                excess += i64::from(weight < 0) << power;
            }
        }
    }
    let sum = added(&mut circuit, columns);
    let counts = rule.possible_counts();
    let outputs = [false, true].map(|is_alive| {
        let middle = i64::from(rule.weights.at(0, 0)) * i64::from(rule.state_weight(is_alive.into()));
        let sums = 0..(1 << sum.len()).min(counts.end() + excess + 1);
        circuit.is_among(&sum, &Vec::from_iter(sums.map(|sum| rule.lives(is_alive, sum - excess - middle))))
    });
    circuit.outputs = outputs.to_vec();
    circuit.pruned()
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
