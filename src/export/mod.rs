//! Saves a world as patterns, pictures and animations.

mod patterns;
mod pictures;
#[cfg(test)]
mod tests;

pub(crate) use patterns::save_pattern;
pub(crate) use pictures::{Export, Frames, LEAD_IN, lead_in, save_png};
