//! Runs scripts that are written for Golly. One [`Host`] has all the commands, and Lua and Python bind to it.

mod algorithm;
mod canvas;
mod cell_array;
mod commands;
mod frontend;
mod host;
mod language;
mod layer;
mod lua;
mod python;
mod value;
mod viewport;

pub(crate) use frontend::Frontend;
pub(crate) use host::Host;
pub(crate) use language::Language;
