//! The command line, with a file for each subcommand.

mod adapters;
mod args;
mod bench;
mod census;
mod console;
mod entry;
mod headless;
mod identify;
mod open;
mod populations;
mod progress;
mod render;
mod replay;
mod report;
mod run;
mod script;
mod search;
mod sweep;
mod sweep_plot;
mod terrain;
mod world_source;

pub use entry::main;
