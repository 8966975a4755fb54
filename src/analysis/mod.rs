//! What is measured of a world, and checked in it.

mod populations;
mod settling;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use populations::Populations;
pub(crate) use settling::{Fate, LONGEST_PERIOD, Settling, seek_onset};
pub(crate) use verify::verify;
