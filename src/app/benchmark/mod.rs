//! The standard benchmark, which `bench --suite` runs too, and its tab.

mod card;
mod flights;
mod markdown;
mod result;
mod stepping;
mod suite;
mod tab;

pub(super) use flights::FlightResult;
pub(crate) use result::Row;
pub(super) use result::{BenchmarkResult, MAX_RESULTS};
pub(crate) use stepping::{WARM_UP, median_and_spread, repeated_stepping, stepping};
pub(crate) use suite::{FrameGoal, MeasureFrames, STANDARD_DENSITY, STANDARD_SEED, Suite};
pub(super) use tab::BenchmarkTab;
