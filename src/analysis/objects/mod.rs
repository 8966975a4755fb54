//! Names and counts the objects of a world. `docs/census.md` gives the method.

mod census;
mod courses;
mod cycle;
mod dead_ends;
mod future;
mod groups;
mod growth;
mod identify;
mod names;
mod pointing;
mod previous_phase;
mod scope;
mod seams;
mod sieve;
mod sift;
mod split;
mod surroundings;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use census::{Census, Kind, check_census_rule, take_census};
pub(crate) use identify::{Identity, check_identifiable, identify};
pub(crate) use pointing::{Sighting, apgcode_at, identify_at, identify_within};
pub(crate) use previous_phase::previous_phase;
pub(crate) use surroundings::LONGEST_CENSUS_PERIOD;
