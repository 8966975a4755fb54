//! The bit-sliced kernel: a rule of a short range applied to a square of cells in vector registers, one bit a cell.
//!
//! Everything that touches a vector is inlined, and is no closure: code that is not inlined into its caller is
//! compiled without the wider instructions.

mod bitmap;
mod life;
mod logic;
mod program;
mod rows;
mod square;
#[cfg(test)]
mod tests;
mod word;

pub(crate) use bitmap::{BITMAP_SIDE, Bitmap, StepReport};
pub(crate) use life::{MARGIN, SquareBatch};
pub(crate) use program::Scratch;
pub(crate) use square::{CpuKernel, SQUARE_SIDE, Square};
pub(crate) use word::{Vectors, any_lane};
