//! Stepping: which passes take the world forward, and the shaders that they run.

mod batch;
mod circuit;
mod fringe_pass;
mod kernels;
mod larger;
mod larger_shaders;
mod records;
mod self_check;
mod shapes;
mod sparse;
mod square_logic;
mod stepper;
mod table_circuit;
mod taps;
mod tuner;
mod tuning;
mod variant;

#[cfg(test)]
pub(crate) use sparse::ListHeader;
pub(crate) use stepper::{Begun, Stepper};
pub(crate) use tuning::Tuning;
#[cfg(test)]
pub(crate) use variant::{Band, Ends, Lanes, Variant};

#[cfg(test)]
pub(crate) use batch::SeamRows;
pub(crate) use circuit::rule_logic;
pub(crate) use records::ShapeRecords;
pub(crate) use shapes::Workload;
pub(crate) use tuner::Tuner;
pub(crate) use variant::dense_shader_text;
#[cfg(test)]
pub(crate) use {fringe_pass::fringe_source, larger::Blocks, larger_shaders::larger_sources, taps::Taps};
