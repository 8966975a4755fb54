//! Any rule of a short range as a single circuit, put together from the others.

use super::investigated::investigated;
use super::margolus::lives_in_block;
use super::marked::marked_circuit;
use super::table::table_circuit;
use super::two_state::{count_circuit, square_circuit};
use super::weighted::{state_weight_circuit, weighted_circuit};
use super::{NEAR_PLACES, places_of, state_at};
use crate::life::circuit::{Circuit, Wire};
use crate::life::phase::Phase;
use crate::life::rule::margolus::Margolus;
use crate::life::rule::rule::{Rule, aged};
use crate::life::rule::table::Logic;

/// The bits of the middle cell's next state, or `None` for a table that costs more than `most_cost`. The inputs are the
/// bits of the states at the rule's [places](places_of); whether the middle cell lies an odd number of columns, and of
/// rows, from one whose phase is `corner`; and four bits that count the live cells of the 3x3 square.
pub(crate) fn rule_circuit(rule: Rule, corner: Phase, most_cost: usize) -> Option<Circuit> {
    let (rule, bit_planes) = (rule.stepping_from(corner.generation.into()), rule.bit_planes() as usize);
    let states = Vec::from_iter((0..places_of(rule).len()).map(|place| state_at(place, bit_planes)));
    let mut circuit = Circuit::new(states.len() * bit_planes + 6);
    let cell_bits = states.len() * bit_planes;
    let square = states[..9].concat();
    let others = Vec::from_iter((cell_bits..cell_bits + 6).map(Wire::input));
    let is_odd = [others[0], others[1]];
    let count = &others[2..];
    circuit.outputs = match rule {
        Rule::Investigator(transitions) => investigated(&mut circuit, transitions, &states[..9]),
        Rule::Table(table) if table.states() > 2 => match table.logic() {
            Logic::Tree(tree) => circuit.embed(&table_circuit(tree, most_cost)?, &square),
            Logic::Masks(_) => return None,
        },
        _ => {
            let weights = Vec::from_iter(states.iter().flat_map(|state| weight_of(&mut circuit, rule, state)));
            let lives = lives(&mut circuit, rule, corner, &weights, states[4][0], is_odd, Some(count));
            match rule {
                Rule::Marked { transitions, marks } => {
                    circuit.embed(&marked_circuit(transitions, marks), &[&square[..], &[lives]].concat())
                }
                _ if rule.states() == 2 => vec![lives],
                _ => aging(&mut circuit, rule, lives),
            }
        }
    };
    Some(circuit.pruned())
}

/// Whether the middle cell lives next, under a rule that sees only the live cells among the 5x3 nearest. The inputs are
/// whether each of those is alive, and then whether the cell lies an odd number of columns, and of rows, from `corner`.
pub(crate) fn live_circuit(rule: Rule, corner: Phase) -> Circuit {
    let mut circuit = Circuit::new(NEAR_PLACES.len() + 2);
    let rule = rule.stepping_from(corner.generation.into());
    let live = Vec::from_iter((0..NEAR_PLACES.len()).map(Wire::input));
    let is_odd = [0, 1].map(|axis| Wire::input(live.len() + axis));
    circuit.outputs = vec![lives(&mut circuit, rule, corner, &live, live[4], is_odd, None)];
    circuit.pruned()
}

/// The bits of what a state counts for. Unless the rule weighs its states, that is one bit: whether it is alive.
fn weight_of(circuit: &mut Circuit, rule: Rule, state: &[Wire]) -> Vec<Wire> {
    if let Some(larger) = rule.larger() {
        return circuit.embed(&state_weight_circuit(larger), state);
    }
    let is_live = |state: u16| if rule.has_marks() { state % 2 == 1 } else { state == 1 };
    vec![circuit.is_among(state, &Vec::from_iter((0..rule.states()).map(is_live)))]
}

/// Whether the middle cell lives next, if it is not dying, from the [weights](weight_of) at all the places.
fn lives(
    circuit: &mut Circuit,
    rule: Rule,
    corner: Phase,
    weights: &[Wire],
    is_alive: Wire,
    is_odd: [Wire; 2],
    count: Option<&[Wire]>,
) -> Wire {
    let transitions = rule.shown_transitions(0).or_else(|| rule.table().and_then(|_| rule.two_state_transitions()));
    match (transitions, rule) {
        (Some(transitions), _) => match transitions.counts().zip(count) {
            Some((counts, count)) => circuit.embed(&count_circuit(counts), &[count, &weights[4..5]].concat())[0],
            None => circuit.embed(&square_circuit(transitions), &Vec::from_iter(weights[..9].iter().rev().copied()))[0],
        },
        (None, Rule::Margolus(margolus)) => {
            let [right, bottom] = Margolus::place_in_block(corner);
            lives_in_block(circuit, margolus, weights, [is_odd[0].negated_if(right), is_odd[1].negated_if(bottom)])
        }
        (None, Rule::Larger(larger)) => {
            let points_up = circuit.xor(is_odd[0], is_odd[1]).negated_if(corner.points_up());
            let outcomes = circuit.embed(&weighted_circuit(larger), &[weights, &[points_up]].concat());
            circuit.choose(is_alive, outcomes[0], outcomes[1])
        }
        _ => unreachable!("every other family has transitions, or a circuit of its own"),
    }
}

/// The next state under a Generations rule.
fn aging(circuit: &mut Circuit, rule: Rule, lives: Wire) -> Vec<Wire> {
    let own = state_at(4, rule.bit_planes() as usize);
    let states = rule.states();
    let next_bit = |bit: usize| {
        let [if_not, if_it_lives] = [false, true].map(|lives| {
            let has_bit = (0..states).map(|state| (aged(state as u8, lives, states) >> bit) & 1 == 1);
            circuit.is_among(&own, &Vec::from_iter(has_bit))
        });
        circuit.choose(lives, if_not, if_it_lives)
    };
    (0..own.len()).map(next_bit).collect()
}
