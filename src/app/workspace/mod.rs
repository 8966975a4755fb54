//! The whole of what a window shows and does, with no winit and no surface: its tabs, and the controls round them.

mod chrome;
mod earlier;
mod files;
mod input;
mod leaving;
mod notices;
mod opening;
mod order;
mod panes;
mod scripts;
mod tab_keeper;
#[cfg(test)]
mod tests;
#[expect(clippy::module_inception, reason = "the folder is named after its main type")]
mod workspace;

pub(super) use earlier::Earlier;
pub(super) use opening::first_islands;
pub(super) use order::Order;
pub(super) use workspace::Workspace;
