//! Saves a world as patterns, pictures and animations.

mod camera_motion;
mod gif;
mod images;
mod labels;
mod patterns;
mod pictures;
mod recipe;
mod search_report;
mod tables;
#[cfg(test)]
mod tests;
mod video;

pub(crate) use camera_motion::{CameraMotion, Subject};
pub(crate) use images::save_png;
pub(crate) use labels::Labels;
pub(crate) use patterns::{pattern_output, save_cells, save_described, save_pattern};
pub(crate) use pictures::{Export, FASTEST_GIF, Frames, LEAD_IN, MAX_FRAMES, lead_in};
pub(crate) use recipe::recipe;
pub(crate) use search_report::{ObjectRow, SearchReport, search_output};
pub(crate) use tables::{save_census, save_csv};
