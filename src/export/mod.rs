//! Saves a world as patterns, pictures and animations.

mod images;
mod patterns;
mod pictures;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use images::save_png;
pub(crate) use patterns::{pattern_output, save_pattern};
pub(crate) use pictures::{Export, Frames, LEAD_IN, lead_in};
pub(crate) use tables::{save_census, save_csv};
