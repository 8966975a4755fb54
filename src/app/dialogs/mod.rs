//! The boxes that take the pointer and the keyboard, one at a time, and the system's own.

mod chooser;
mod export;
mod keys;
mod open_dialog;
mod prompt;
mod script;
mod search;
mod system;

pub(super) use chooser::{DialogAnswer, FileChooser};
pub(super) use open_dialog::{DialogFacts, Dialogs};
pub(super) use script::ScriptPrompt;
pub(super) use system::ask;
pub(crate) use system::show_failure;
