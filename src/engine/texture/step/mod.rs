//! Stepping: which passes take the world forward, and the shaders that they run.

mod batch;
mod circuit;
mod self_check;
mod sparse;
mod stepper;
mod tuning;
mod variant;

#[cfg(test)]
pub(crate) use sparse::ListHeader;
pub(crate) use stepper::{Begun, Stepper};
pub(crate) use tuning::Tuning;
#[cfg(test)]
pub(crate) use variant::{Band, Lanes, Variant};

#[cfg(test)]
pub(crate) use batch::SeamRows;
