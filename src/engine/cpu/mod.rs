//! The engine that needs no GPU and no round trip: tiles of bits, stepped in the CPU's vector registers.
//! `docs/internals/cpu-engines.md` describes it.

mod budget;
mod cell_by_cell;
mod engine;
mod kernel;
mod pass;
mod read;
mod seams;
mod small_world;
mod store;
mod summary;
#[cfg(test)]
mod tests;
mod threads;
mod tile;
mod tiled_world;
mod waking;
mod write;

pub(crate) use engine::CpuEngine;
pub(crate) use kernel::{BITMAP_SIDE, Bitmap, CpuKernel, SQUARE_SIDE, Scratch, Square, StepReport, Vectors};
pub(crate) use small_world::SmallWorld;
