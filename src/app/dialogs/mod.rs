//! The boxes that take the pointer and the keyboard, one at a time, and the system's own.

mod chooser;
mod export;
mod keys;
mod open_dialog;
mod prompt;
mod script;
mod search;
pub(super) use script::ScriptPrompt;
mod system;

pub(super) use chooser::{Answer, FileChooser};
pub(super) use open_dialog::{DialogFacts, Dialogs};
pub(super) use system::ask;
pub(crate) use system::show_failure;
