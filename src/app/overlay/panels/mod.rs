//! The panels, of which one at a time is open at the side. Each keeps its own form, reads a
//! status, and returns actions.

mod browse;
mod census;
mod edges_form;
mod export;
mod file;
mod flights;
mod frames;
mod keys;
mod library;
mod measure;
mod rule;
mod rule_controls;
mod rule_gallery;
mod side;
mod soup_form;
mod view;
mod world;

pub(crate) use side::Panels;
