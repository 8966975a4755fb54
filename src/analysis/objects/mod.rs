//! Names and counts the objects of a world. `docs/internals/objects.md` gives the method.

mod ash;
mod census;
mod classifier;
mod cluster_sorter;
mod clusters;
mod counter;
mod courses;
mod cycle;
mod dead_ends;
mod fate;
mod finding;
mod future;
mod groups;
mod identify;
mod names;
mod pointing;
mod previous_phase;
mod scope;
mod seams;
mod source;
mod split;
mod surroundings;
#[cfg(test)]
mod tests;
mod tree_tiles;
mod trend;

pub(crate) use ash::{AshLimits, Placed, Unsettled, ash_of, gap_between, place};
pub(crate) use census::{Census, Kind, check_census_rule, take_census};
pub(crate) use classifier::Classifier;
pub(crate) use clusters::Clusters;
pub(crate) use identify::{Identity, check_identifiable, identify};
pub(crate) use names::known;
pub(crate) use pointing::{Sighting, apgcode_at, identify_at, identify_within};
pub(crate) use previous_phase::previous_phase;
pub(crate) use trend::Trend;
