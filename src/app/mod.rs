//! The window: winit's loop, the runner thread, and the overlay that drives it.

mod console;
mod dialogs;
mod display;
mod flight_result;
mod overlay;
mod places;
mod screen;
mod settings;
mod start;
mod surface;
mod watching;
mod window;

pub(crate) use dialogs::show_failure;
pub(crate) use overlay::Overlay;
pub(crate) use places::shape_records;
pub(crate) use screen::Screen;
pub(crate) use start::{WindowOptions, open_window};
