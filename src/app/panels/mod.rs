//! The side panel. Each of its parts keeps its own form, reads a status, and returns actions.

mod about;
mod advanced;
mod browse;
mod census;
mod edges_form;
mod folds;
mod frames;
mod grid;
mod library;
mod object;
mod population;
mod recent;
mod rule;
mod rule_controls;
mod rule_gallery;
mod scripts;
mod side;
mod soup_form;
mod stamps;

pub(super) use library::{open_document, stencil_of};
pub(super) use scripts::{ScriptFacts, ScriptFile, ScriptFiles};
pub(super) use side::{SideFacts, SidePanel};
pub(super) use soup_form::SoupForm;
pub(super) use stamps::{Stamp, Stamps};
