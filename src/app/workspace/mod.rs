//! The whole of what a window shows and does, with no winit and no surface: its tabs, and the controls round them.

mod chrome;
mod controls;
mod earlier;
mod files;
mod input;
mod leaving;
mod notices;
mod opening;
mod panes;
mod scripts;
mod tab_handler;
#[cfg(test)]
mod tests;
mod window_request;
#[expect(clippy::module_inception, reason = "the folder is named after its main type")]
mod workspace;

pub(super) use earlier::EarlierWorlds;
pub(super) use opening::first_islands;
pub(super) use window_request::WindowRequest;
pub(super) use workspace::Workspace;
