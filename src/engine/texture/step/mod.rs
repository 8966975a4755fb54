//! Stepping: which passes take the world forward, and the shaders that they run.

mod batch;
mod circuit;
mod kernels;
mod records;
mod self_check;
mod shapes;
mod sparse;
mod stepper;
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
pub(crate) use records::ShapeRecords;
pub(crate) use shapes::Workload;
pub(crate) use tuner::Tuner;
pub(crate) use variant::{dense_shader_text, rule_logic};
