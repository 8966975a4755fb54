//! Any rule that reaches only one row up and down as a single circuit, put together from the others.

use super::investigated::investigated;
use super::margolus::lives_in_block;
use super::marked::marked_circuit;
use super::table::table_circuit;
use super::two_state::{count_circuit, square_circuit};
use super::weighted::lives_by_weights;
use super::{PLACES, state_at};
use crate::life::circuit::{Circuit, Wire};
use crate::life::phase::Phase;
use crate::life::rule::margolus::Margolus;
use crate::life::rule::rule::{Rule, aged};
use crate::life::rule::table::Logic;

/// Its inputs are the bits of the states at the [`PLACES`]; whether the middle cell lies an odd number of columns, and of
/// rows, from one whose phase is `corner`; and four bits that count the live cells of the 3x3 square. Its outputs are the
/// bits of the middle cell's next state. `None` for a wide rule, or a table that costs more than `most_cost`.
pub(crate) fn rule_circuit(rule: Rule, corner: Phase, most_cost: usize) -> Option<Circuit> {
    let (rule, bit_planes) = (rule.stepping_from(corner.generation.into()), rule.bit_planes() as usize);
    let (mut circuit, cell_bits) = (Circuit::new(PLACES.len() * bit_planes + 6), PLACES.len() * bit_planes);
    let states = Vec::from_iter((0..PLACES.len()).map(|place| state_at(place, bit_planes)));
    let (square, others) = (states[..9].concat(), Vec::from_iter((cell_bits..cell_bits + 6).map(Wire::input)));
    let (is_odd, count) = ([others[0], others[1]], &others[2..]);
    circuit.outputs = match rule {
        _ if rule.reach()[1] > 1 => return None,
        Rule::Investigator(transitions) => investigated(&mut circuit, transitions, &states[..9]),
        Rule::Table(table) if table.states() > 2 => match table.logic() {
            Logic::Tree(tree) => circuit.embed(&table_circuit(tree, most_cost)?, &square),
            Logic::Masks(_) => return None,
        },
        _ => {
            let lives = lives(&mut circuit, rule, corner, &states, is_odd, Some(count));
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

/// For a rule that sees only live neighbours. Its inputs are whether the cell at each of the [`PLACES`] is alive, and
/// then the two that tell its column and its row. Its output is whether the middle cell lives next.
pub(crate) fn live_circuit(rule: Rule, corner: Phase) -> Circuit {
    let (mut circuit, rule) = (Circuit::new(PLACES.len() + 2), rule.stepping_from(corner.generation.into()));
    let states = Vec::from_iter((0..PLACES.len()).map(|place| state_at(place, 1)));
    let is_odd = [0, 1].map(|axis| Wire::input(PLACES.len() + axis));
    circuit.outputs = vec![lives(&mut circuit, rule, corner, &states, is_odd, None)];
    circuit.pruned()
}

/// Whether the middle cell lives next, if it is dead or alive now. The `states` may have fewer bits than the rule's.
fn lives(
    circuit: &mut Circuit,
    rule: Rule,
    corner: Phase,
    states: &[Vec<Wire>],
    is_odd: [Wire; 2],
    count: Option<&[Wire]>,
) -> Wire {
    let of_each_state = |circuit: &mut Circuit, bits: &[Wire], is_wanted: &dyn Fn(u8) -> bool| {
        let known = 0..usize::from(rule.states()).min(1 << bits.len());
        circuit.is_among(bits, &Vec::from_iter(known.map(|state| is_wanted(state as u8))))
    };
    let is_live = |state: u8| if rule.has_marks() { state % 2 == 1 } else { state == 1 };
    let live = Vec::from_iter(states[..9].iter().map(|bits| of_each_state(circuit, bits, &is_live)));
    if let Some(transitions) = rule.shown_transitions(0).or_else(|| rule.two_state_transitions()) {
        return match transitions.counts().zip(count) {
            Some((counts, count)) => circuit.embed(&count_circuit(counts), &[count, &live[4..5]].concat())[0],
            None => circuit.embed(&square_circuit(transitions), &Vec::from_iter(live.into_iter().rev()))[0],
        };
    }
    match rule {
        Rule::Margolus(margolus) => {
            let [right, bottom] = Margolus::place_in_block(corner);
            lives_in_block(circuit, margolus, &live, [is_odd[0].negated_if(right), is_odd[1].negated_if(bottom)])
        }
        Rule::Larger(larger) => {
            let weight_bits = 0..=larger.heaviest_state_weight().max(1).ilog2();
            let weight_of = |bits: &Vec<Wire>| {
                let has_bit =
                    |bit: u32| of_each_state(circuit, bits, &|state| (larger.state_weight(state) >> bit) & 1 == 1);
                Vec::from_iter(weight_bits.clone().map(has_bit))
            };
            let state_weights = Vec::from_iter(states.iter().map(weight_of));
            let points_up = circuit.xor(is_odd[0], is_odd[1]).negated_if(corner.points_up());
            lives_by_weights(circuit, larger, &state_weights, live[4], points_up)
        }
        _ => unreachable!("every other family has transitions, or a circuit of its own"),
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
