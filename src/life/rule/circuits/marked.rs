//! History and Super as a circuit. It is the twin of `Marks::next_state`.

use super::state_at;
use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::marks::{BOUNDARY, Marks};
use crate::life::rule::transitions::Transitions;

/// From the bits of nine states, and last whether the middle cell would live with no marks, to the bits of its next state.
pub(crate) fn marked_circuit(transitions: Transitions, marks: Marks) -> Circuit {
    let bit_planes = (marks.states() - 1).ilog2() as usize + 1;
    let mut builder = Builder {
        circuit: Circuit::new(9 * bit_planes + 1),
        states: marks.states() as u8,
        own: state_at(4, bit_planes),
        neighbours: transitions.neighbour_places().map(|place| state_at(place, bit_planes)).collect(),
    };
    builder.circuit.outputs = builder.next_state(Wire::input(9 * bit_planes));
    builder.circuit
}

/// The bits of a state, lowest first.
type State = Vec<Wire>;

struct Builder {
    circuit: Circuit,
    states: u8,
    own: State,
    neighbours: Vec<State>,
}

impl Builder {
    fn next_state(&mut self, lives: Wire) -> State {
        let own = self.own.clone();
        let near_boundary = self.beside(|state| state == BOUNDARY);
        let survives = self.circuit.and(lives, !near_boundary);
        let mut dead = self.mapped(|state| match state {
            5 => 4,
            1..13 if state % 2 == 1 => state + 1,
            13.. if state % 2 == 1 || state == 14 => 0,
            _ => state,
        });
        // Labels that wait for life, and those that go round in a cycle.
        dead = self.label_changed(dead, 16, 14, |near| near % 2 == 1 || near == 14);
        dead = self.label_changed(dead, 24, 18, |near| near % 2 == 1 || near == 14 || near == 18);
        dead = self.label_changed(dead, 18, 22, |near| near == 22);
        dead = self.label_changed(dead, 20, 18, |near| near == 18);
        dead = self.label_changed(dead, 22, 20, |near| near == 20);

        let keeps_its_mark = self.is(&own, |state| [4, BOUNDARY, 8].contains(&state));
        let marked = self.mapped(reborn);
        let newborn = self.newborn();
        let born = self.either(keeps_its_mark, &newborn, &marked);
        let living = self.either(own[0], &born, &own);
        let is_alive_next = self.circuit.choose(own[0], lives, survives);
        let next = self.either(is_alive_next, &dead, &living);

        let is_fragile = self.is(&own, |state| matches!(state, 7 | 8 | 13..));
        let is_wiped = self.circuit.and(is_fragile, near_boundary);
        self.either(is_wiped, &next, &self.constant(0))
    }

    /// The state of a cell that is born, from those of its live neighbours.
    fn newborn(&mut self) -> State {
        if self.states <= 9 {
            return self.constant(1);
        }
        // Of the parents in state 9 and above: the bits that any has set, and those that any has clear.
        let mut any_set = self.constant(0);
        let mut any_clear = self.constant(0);
        for parent in self.neighbours.clone() {
            let is_high = self.is(&parent, |state| state >= 9 && state % 2 == 1);
            for (bit, &wire) in parent.iter().enumerate() {
                let set = self.circuit.and(is_high, wire);
                let clear = self.circuit.and(is_high, !wire);
                any_set[bit] = self.circuit.or(any_set[bit], set);
                any_clear[bit] = self.circuit.or(any_clear[bit], clear);
            }
        }
        let mut hindrances: Vec<Wire> =
            any_set.iter().zip(&any_clear).map(|(&set, &clear)| self.circuit.and(set, clear)).collect();
        let leaves_no_trail = self.is(&any_set, |state| state >= 13);
        let first_mark = self.beside(|near| near == 3);
        let second_mark = self.beside(|near| near == 7);
        hindrances.push(self.circuit.choose(leaves_no_trail, first_mark, second_mark));
        hindrances.extend([!any_set[0], self.beside(|near| near == 1 || near == 5)]);
        let inherits = !self.circuit.any(hindrances);

        let has_parents = self.beside(|near| near % 2 == 1);
        let leaves_a_trail = self.beside(|near| [1, 3, 5, 9, 11].contains(&near));
        let is_traceless = self.circuit.and(has_parents, !leaves_a_trail);
        let usual = self.either(is_traceless, &self.constant(1), &self.constant(13));
        self.either(inherits, &usual, &any_set)
    }

    /// A label turns from one state to another if some neighbour prompts it.
    fn label_changed(&mut self, next: State, from: u8, to: u8, prompts: fn(u8) -> bool) -> State {
        if from >= self.states {
            return next;
        }
        let is_label = self.is(&self.own.clone(), |state| state == from);
        let is_prompted = self.beside(prompts);
        let turns = self.circuit.and(is_label, is_prompted);
        self.either(turns, &next, &self.constant(to))
    }

    /// The cell's own state, put through a function.
    fn mapped(&mut self, change: impl Fn(u8) -> u8) -> State {
        (0..self.own.len()).map(|bit| self.is(&self.own.clone(), |state| (change(state) >> bit) & 1 == 1)).collect()
    }

    fn is(&mut self, state: &[Wire], is_wanted: impl Fn(u8) -> bool) -> Wire {
        self.circuit.is_among(state, &(0..self.states).map(is_wanted).collect::<Vec<_>>())
    }

    fn beside(&mut self, is_wanted: impl Fn(u8) -> bool) -> Wire {
        let found: Vec<Wire> = self.neighbours.clone().iter().map(|state| self.is(state, &is_wanted)).collect();
        self.circuit.any(found)
    }

    fn either(&mut self, chooser: Wire, if_clear: &[Wire], if_set: &[Wire]) -> State {
        if_clear.iter().zip(if_set).map(|(&clear, &set)| self.circuit.choose(chooser, clear, set)).collect()
    }

    fn constant(&self, state: u8) -> State {
        (0..self.own.len()).map(|bit| if (state >> bit) & 1 == 1 { Wire::TRUE } else { Wire::FALSE }).collect()
    }
}

/// A dead cell with a mark comes alive with that mark, and a boundary stays.
fn reborn(state: u8) -> u8 {
    if state == BOUNDARY { state } else { state.saturating_sub(1) }
}
