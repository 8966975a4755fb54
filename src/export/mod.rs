//! Saves a world as patterns, pictures and animations.

mod pictures;

pub(crate) use pictures::{Export, Frames, LEAD_IN, save_png};
