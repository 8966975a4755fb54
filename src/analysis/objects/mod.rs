//! Names and counts the objects of a world. `docs/census.md` gives the method.

mod ash;
mod census;
mod clusters;
mod source;
pub(crate) use ash::{Patience, Placed, Unsettled, ash_of, gap_between, place};
pub(crate) use clusters::Clusters;
pub(crate) use trend::Trend;
mod classifier;
mod courses;
pub(crate) use classifier::Classifier;
pub(crate) use names::known;
mod cycle;
mod dead_ends;
mod fate;
mod future;
mod groups;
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
mod trend;

pub(crate) use census::{Census, Kind, check_census_rule, take_census};
pub(crate) use identify::{Identity, check_identifiable, identify};
pub(crate) use pointing::{Sighting, apgcode_at, identify_at, identify_within};
pub(crate) use previous_phase::previous_phase;
