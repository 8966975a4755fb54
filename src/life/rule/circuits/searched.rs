//! The circuits of two states again, made small for hardware whose gates have two inputs.

use super::two_state::{count_circuit, square_circuit};
use crate::life::circuit::{Circuit, Wire};
use crate::life::circuit_search::{Usage, with_fewer_gates};
use crate::life::rule::transitions::{Counts, Transitions};

/// A search with this effort takes about a twentieth of a second.
const EFFORT: usize = 500_000;
/// A circuit that costs more comes from a rule with no order in it, and a search gains little.
const MAX_SEARCHED_COST: usize = 200;

/// Whether a cell lives next, from the counts of its three rows. The inputs are the three two-bit counts, lowest bit
/// first, and then the middle cell. The first two rows include the middle cell's own, and are shared with the cell
/// above or below.
pub(crate) fn row_counts_circuit(counts: Counts) -> Circuit {
    let mut circuit = Circuit::new(7);
    let rows = [0, 2, 4].map(|first| [Wire::input(first), Wire::input(first + 1)]);
    let lives = by_count(&mut circuit, counts, rows, Wire::input(6));
    circuit.outputs.push(lives);
    let occurs = |inputs: usize| (inputs & 3) + ((inputs >> 2) & 3) != if inputs >> 6 == 1 { 0 } else { 6 };
    with_fewer_gates(&circuit, &Usage { occurs: &occurs, shared_inputs: 0b1111 }, EFFORT)
}

/// The same function as [`square_circuit`].
pub(crate) fn small_square_circuit(transitions: Transitions) -> Circuit {
    let diagram = square_circuit(transitions);
    let usage = Usage { occurs: &|_| true, shared_inputs: 0 };
    if diagram.cost() > MAX_SEARCHED_COST {
        return diagram;
    }
    let searched = [diagram, counted_and_corrected(transitions)].map(|start| with_fewer_gates(&start, &usage, EFFORT));
    searched.into_iter().min_by_key(Circuit::cost).expect("there are two")
}

/// Most rules that people use differ in only a few squares from one that counts.
fn counted_and_corrected(transitions: Transitions) -> Circuit {
    let (counts, exceptions) = transitions.nearest_counts();
    let mut circuit = Circuit::new(9);
    let cells = Vec::from_iter((0..9).map(Wire::input));
    let rows = [0, 3, 6].map(|first| circuit.add([cells[first], cells[first + 1], cells[first + 2]]));
    let usually = by_count(&mut circuit, counts, rows, cells[4]);
    let is_an_exception = circuit.embed(&square_circuit(exceptions), &cells)[0];
    let lives = circuit.xor(usually, is_an_exception);
    circuit.outputs.push(lives);
    circuit
}

fn by_count(circuit: &mut Circuit, counts: Counts, [first, second, third]: [[Wire; 2]; 3], middle: Wire) -> Wire {
    let [ones, carry] = circuit.add([first[0], second[0], Wire::FALSE]);
    let [twos, fours] = circuit.add([first[1], second[1], carry]);
    let [ones, carry] = circuit.add([ones, third[0], Wire::FALSE]);
    let [twos, carry] = circuit.add([twos, third[1], carry]);
    let [fours, eights] = circuit.add([fours, carry, Wire::FALSE]);
    circuit.embed(&count_circuit(counts), &[ones, twos, fours, eights, middle])[0]
}
