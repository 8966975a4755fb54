//! Names and counts the objects of a world. `docs/census.md` gives the method.

mod bitmap;
mod census;
mod courses;
mod cycle;
mod groups;
mod growth;
mod identify;
mod names;
mod pointing;
mod scope;
mod seams;
mod sift;
mod split;
mod surroundings;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use census::{Census, Kind, check_census_rule, take_census};
pub(crate) use identify::{Identity, check_identifiable, identify};
pub(crate) use pointing::{Sighting, apgcode_at, identify_at, identify_within};
pub(crate) use surroundings::LONGEST_CENSUS_PERIOD;
