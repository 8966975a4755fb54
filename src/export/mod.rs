//! Saves a world as patterns, pictures and animations.

#[cfg(feature = "app")]
mod camera_work;
#[cfg(feature = "app")]
mod gif;
#[cfg(feature = "app")]
mod images;
mod patterns;
#[cfg(feature = "app")]
mod pictures;
mod recipe;
#[cfg(feature = "app")]
mod tables;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
mod video;

#[cfg(feature = "app")]
pub(crate) use camera_work::{CameraWork, Subject};
#[cfg(feature = "app")]
pub(crate) use images::save_png;
pub(crate) use patterns::{pattern_output, save_pattern};
#[cfg(feature = "app")]
pub(crate) use pictures::{Export, Frames, LEAD_IN, lead_in};
#[cfg(feature = "app")]
pub(crate) use tables::{save_census, save_csv};
