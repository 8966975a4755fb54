//! Any rule of range 1 as a single circuit, put together from the others.

use super::marked::marked_circuit;
use super::state_at;
use super::table::table_circuit;
use super::two_state::{count_circuit, square_circuit};
use crate::life::circuit::{Circuit, Wire};
use crate::life::generation::Generation;
use crate::life::rule::rule::{Rule, aged};
use crate::life::rule::table::Logic;
use crate::life::rule::transitions::Transitions;

/// Its inputs are the bits of nine states in reading order, and then four bits that count the live cells among the nine.
/// Its outputs are the bits of the middle cell's next state. `None` for a wide rule, or a table that costs more than
/// `most_cost`.
pub(crate) fn rule_circuit(rule: Rule, generation: Generation, most_cost: usize) -> Option<Circuit> {
    let bit_planes = rule.bit_planes() as usize;
    let mut circuit = Circuit::new(9 * bit_planes + 4);
    let cells = Vec::from_iter((0..9 * bit_planes).map(Wire::input));
    circuit.outputs = match rule.shown_transitions(generation).or_else(|| rule.two_state_transitions()) {
        Some(transitions) => {
            let lives = lives(&mut circuit, rule, transitions);
            match rule {
                // Only the rule's own transitions know its neighbourhood, where the marks act.
                Rule::Marked { transitions, marks } => {
                    circuit.embed(&marked_circuit(transitions, marks), &[&cells[..], &[lives]].concat())
                }
                _ if rule.states() == 2 => vec![lives],
                _ => aging(&mut circuit, rule, lives),
            }
        }
        None => match rule.table()?.logic() {
            Logic::Tree(tree) => circuit.embed(&table_circuit(tree, most_cost)?, &cells),
            _ => return None,
        },
    };
    Some(circuit)
}

/// Whether the middle cell lives next, if all that matters of each state is whether it is alive.
fn lives(circuit: &mut Circuit, rule: Rule, transitions: Transitions) -> Wire {
    let bit_planes = rule.bit_planes() as usize;
    let is_live = |state: u16| if rule.has_marks() { state % 2 == 1 } else { state == 1 };
    let live_states = Vec::from_iter((0..rule.states()).map(is_live));
    let from_the_south_east: Vec<Wire> =
        (0..9).rev().map(|place| circuit.is_among(&state_at(place, bit_planes), &live_states)).collect();
    match transitions.counts() {
        Some(counts) => {
            let count = (0..4).map(|bit| Wire::input(9 * bit_planes + bit));
            circuit.embed(&count_circuit(counts), &Vec::from_iter(count.chain([from_the_south_east[4]])))[0]
        }
        None => circuit.embed(&square_circuit(transitions), &from_the_south_east)[0],
    }
}

/// The next state under a Generations rule.
fn aging(circuit: &mut Circuit, rule: Rule, lives: Wire) -> Vec<Wire> {
    let (own, states) = (state_at(4, rule.bit_planes() as usize), rule.states());
    let next_bit = |bit: usize| {
        let [if_not, if_it_lives] = [false, true].map(|lives| {
            let has_bit = (0..states).map(|state| (aged(state as u8, lives, states) >> bit) & 1 == 1);
            circuit.is_among(&own, &Vec::from_iter(has_bit))
        });
        circuit.choose(lives, if_not, if_it_lives)
    };
    (0..own.len()).map(next_bit).collect()
}
