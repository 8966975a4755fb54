//! Runs a script on a thread of its own, with the window's tabs as its layers.

mod bridge;
mod events;
mod output;
mod run;
mod views;

pub(super) use output::ScriptOutput;
pub(super) use run::{ScriptContext, ScriptRun};
