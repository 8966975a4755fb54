//! The window: winit's loop, and the workspace of tabs and controls that it shows.

mod allocator;
mod bars;
mod benchmark;
mod commands;
mod console;
mod dialogs;
mod display;
mod gui;
mod offscreen;
mod pane;
mod panels;
mod places;
mod screen;
mod scripting;
mod search;
mod settings;
mod shader_reload;
mod start;
mod surface;
mod tab;
mod view_settings;
mod widgets;
mod window;
mod workspace;

pub(crate) use benchmark::{
    FrameGoal, Row, STANDARD_DENSITY, STANDARD_SEED, Suite, median_and_spread, repeated_stepping, stepping,
};
pub(crate) use dialogs::show_failure;
pub(crate) use offscreen::{measure_frames, picture_of_window};
pub(crate) use places::{script_data_folder, shape_records};
pub(crate) use start::{WindowOptions, open_window};
pub(crate) use widgets::TEXT_FONT;
