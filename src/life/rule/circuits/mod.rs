//! Each family of rules as a [`Circuit`](crate::life::Circuit), which both the GPU and the CPU can run on many cells at
//! once.

mod investigated;
mod margolus;
mod marked;
mod searched;
mod table;
#[cfg(test)]
mod tests;
mod two_state;
mod weighted;
mod whole;

pub(crate) use marked::marked_circuit;
pub(crate) use searched::{row_counts_circuit, small_square_circuit};
pub(crate) use table::table_circuit;
pub(crate) use two_state::{count_circuit, square_circuit};
pub(crate) use weighted::{state_weight_circuit, weighted_circuit};
pub(crate) use whole::{live_circuit, rule_circuit};

use super::rule::Rule;
use crate::life::circuit::Wire;

/// The 3x3 square in reading order, and then the columns to its left and its right, which triangles reach.
#[rustfmt::skip]
const NEAR_PLACES: [[i32; 2]; 15] = [
    [-1, -1], [0, -1], [1, -1], [-1, 0], [0, 0], [1, 0], [-1, 1], [0, 1], [1, 1],
    [-2, -1], [-2, 0], [-2, 1], [2, -1], [2, 0], [2, 1],
];

/// The cells that a rule's circuit can read, as steps across and down. They start with the 5x3 nearest.
pub(crate) fn places_of(rule: Rule) -> Vec<[i32; 2]> {
    let [across, down] = rule.reach().map(|reach| reach as i32);
    let all = (-down..=down).flat_map(|y| (-across..=across).map(move |x| [x, y]));
    NEAR_PLACES.into_iter().chain(all.filter(|place| !NEAR_PLACES.contains(place))).collect()
}

/// The input wires that hold the state at one of the places. A circuit's inputs start with the states at all of them.
fn state_at(place: usize, bit_planes: usize) -> Vec<Wire> {
    (0..bit_planes).map(|bit| Wire::input(place * bit_planes + bit)).collect()
}
