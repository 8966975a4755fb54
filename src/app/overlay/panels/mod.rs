//! The panels, of which one at a time is open at the side. Each keeps its own form, reads a
//! status, and returns actions.

mod census;
mod export;
mod file;
mod flights;
mod frames;
mod keys;
mod library;
mod measure;
mod rule;
mod side;
mod soup_form;
mod view;
mod world;

pub(crate) use side::Panels;
