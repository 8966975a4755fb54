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

pub(crate) use bitmap::{BITMAP_SIDE, Bitmap, Outline};
pub(crate) use life::{Abreast, MARGIN};
pub(crate) use program::Scratch;
pub(crate) use square::{Kernel, SQUARE_SIDE, Square};
pub(crate) use word::{Several, any_lane};
