//! Rules of every family, and what the rest of the program asks of any rule.

mod circuits;
mod conversion;
mod hensel;
mod interning;
mod investigator;
mod larger;
mod larger_notation;
mod margolus;
mod marks;
mod names;
mod neighbourhood;
mod neighbourhood_notation;
mod parse;
mod parts;
mod print;
mod random;
#[expect(clippy::module_inception, reason = "the folder is named after its main type")]
mod rule;
mod small_neighbourhood;
mod stored;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod triangular_notation;
mod wolfram;

pub(crate) use circuits::{
    count_circuit, live_circuit, marked_circuit, places_of, row_counts_circuit, rule_circuit, small_square_circuit,
    square_circuit, state_weight_circuit, table_circuit, weighted_circuit,
};
pub(crate) use conversion::Conversion;
pub(crate) use larger::{Larger, limits_of};
pub(crate) use marks::{BOUNDARY, Marks};
pub(crate) use names::{PRESETS, Preset};
pub(crate) use neighbourhood::{Listed, Neighbourhood, Weights};
pub(crate) use parse::UnknownName;
pub(crate) use random::random_rule_like;
pub(crate) use rule::{Rule, aged};
pub(crate) use small_neighbourhood::SmallNeighbourhood;
pub(crate) use table::{DecisionTree, Logic, RowMasks, Table};
pub(crate) use transitions::{Counts, Transitions};
