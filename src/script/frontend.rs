//! What a script needs of the program round it.

use anyhow::Result;

use crate::engine::Engine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Message {
    /// What the script prints, with its own line ends.
    Output,
    /// A line that replaces the one before, such as a word on its progress.
    Status,
    /// Something that the user should not miss.
    Notice,
}

pub(crate) trait Frontend {
    /// For a new layer.
    fn new_engine(&self) -> Box<dyn Engine>;

    fn say(&mut self, kind: Message, text: &str) -> Result<()>;

    /// The user's answer to a prompt.
    fn ask(&mut self, prompt: &str, default: &str) -> Result<String>;
}
