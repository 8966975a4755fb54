//! The egui overlay. It reads a status, keeps the state of the view, and returns orders; it never
//! touches the GPU or the world.

mod action;
mod bottom_bar;
mod chooser;
mod comments;
mod editing_bar;
mod editor;
mod explorer;
mod file_request;
mod flight;
mod floating;
mod highlights;
mod icons;
mod identity_card;
mod input_queue;
mod joins;
mod keys;
mod labels;
mod listing;
mod minimap;
mod navigator;
mod notices;
mod order;
mod palette;
mod panels;
mod plot;
mod pointer;
mod previews;
mod prompt;
mod purpose;
mod quitting;
mod root;
mod softening;
mod steering;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod toolbar;
mod widgets;
mod wiring;

pub(crate) use input_queue::InputQueue;
pub(crate) use order::{Answer, Order};
pub(crate) use purpose::Purpose;
pub(crate) use root::Overlay;
pub(crate) use style::install_style;
