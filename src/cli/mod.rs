//! The command line, with a file for each subcommand.

mod adapters;
mod args;
mod bench;
mod census;
mod console;
mod entry;
mod identify;
mod populations;
mod progress;
mod render;
mod replay;
mod report;
mod run;
mod seam_note;
mod sweep;
mod sweep_plot;
mod terrain;
mod window;

pub use entry::main;
