//! Investigator as a circuit. It is the twin of `investigator::next_state`.

use super::two_state::square_circuit;
use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::investigator::{CATALYSTS, EGGS, KILLERS, STATES, next_fixed_state, seems_alive};
use crate::life::rule::transitions::Transitions;

/// From the bits of nine states to those of the middle cell's next one.
pub(super) fn investigated(circuit: &mut Circuit, transitions: Transitions, square: &[Vec<Wire>]) -> Vec<Wire> {
    let own = &square[4];
    let is_alive = square[4][0];
    let [killers, eggs, catalysts, parents] = [KILLERS, EGGS, CATALYSTS, &[1]].map(|states| {
        let near =
            transitions.neighbour_places().map(|place| is(circuit, &square[place], |near| states.contains(&near)));
        let near = Vec::from_iter(near);
        circuit.any(near)
    });
    let seen = square.iter().enumerate().rev().map(|(place, state)| {
        let [by_the_dead, by_the_living] =
            [false, true].map(|is_alive| is(circuit, state, |near| seems_alive(near, is_alive)));
        if place == 4 { is_alive } else { circuit.choose(is_alive, by_the_dead, by_the_living) }
    });
    let from_the_south_east = Vec::from_iter(seen);
    let lives = circuit.embed(&square_circuit(transitions), &from_the_south_east)[0];

    let may_be_born = circuit.or(parents, !catalysts);
    let [by_the_rule, survives] = [may_be_born, !killers].map(|is_allowed| circuit.and(lives, is_allowed));
    let is_born = circuit.or(eggs, by_the_rule);
    let is_alive_next = circuit.choose(is_alive, is_born, survives);
    let is_fixed = is(circuit, own, |state| state >= 2);
    let mut next =
        Vec::from_iter((0..own.len()).map(|bit| is(circuit, own, |state| (next_fixed_state(state) >> bit) & 1 == 1)));
    next[0] = circuit.choose(is_fixed, is_alive_next, next[0]);
    next
}

fn is(circuit: &mut Circuit, state: &[Wire], is_wanted: impl Fn(u8) -> bool) -> Wire {
    circuit.is_among(state, &Vec::from_iter((0..STATES.len() as u8).map(is_wanted)))
}
