//! Stepping: which passes take the world forward, and the shaders that they run.

mod batch;
mod context;
mod kernels;
mod larger;
mod larger_shaders;
mod pass;
mod passes;
mod records;
mod rule_logic;
mod seam;
mod self_check;
mod shape_chooser;
mod shapes;
mod sparse;
mod square_logic;
mod stepper;
mod taps;
mod tuner;
mod tuning;

pub(crate) use batch::BegunStep;
pub(crate) use context::StepContext;
pub(crate) use kernels::Kernels;
pub(crate) use records::ShapeRecords;
pub(crate) use rule_logic::with_rule_logic;
pub(crate) use shapes::Workload;
pub(crate) use stepper::{Stepper, dense_shader_text};
pub(crate) use tuner::Tuner;
pub(crate) use tuning::Tuning;
#[cfg(test)]
pub(crate) use {
    larger::Blocks,
    larger_shaders::Counting,
    pass::{Band, Ends, Lanes, Pass},
    seam::Seam,
    sparse::ListHeader,
};
