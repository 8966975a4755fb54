//! The window: winit's loop, the runner thread, and the overlay that drives it.

mod console;
mod dialogs;
mod flight_result;
mod overlay;
mod screen;
mod settings;
mod start;
mod surface;
mod watching;
mod window;

pub(crate) use overlay::Overlay;
pub(crate) use screen::Screen;
pub(crate) use settings::shape_records;
pub(crate) use start::{WindowOptions, open_window};
