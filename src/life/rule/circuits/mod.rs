//! Each family of rules as a [`Circuit`](crate::life::Circuit).

mod marked;
mod searched;
mod table;
#[cfg(test)]
mod tests;
mod two_state;
mod whole;

pub(crate) use marked::marked_circuit;
pub(crate) use searched::{row_counts_circuit, small_square_circuit};
pub(crate) use table::table_circuit;
pub(crate) use two_state::{count_circuit, square_circuit};
pub(crate) use whole::rule_circuit;

use crate::life::circuit::Wire;

/// The bits of the state at one place of the 3x3 square, where the inputs are those of all nine in reading order.
fn state_at(place: usize, bit_planes: usize) -> Vec<Wire> {
    (0..bit_planes).map(|bit| Wire::input(place * bit_planes + bit)).collect()
}
