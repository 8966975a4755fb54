//! What a script needs of the program round it.

use anyhow::Result;

use crate::engine::Engine;

pub(crate) trait Frontend {
    /// For a new layer, or for cells that are stepped apart from any.
    fn new_engine(&self) -> Box<dyn Engine>;

    /// What the script prints, with its own line ends.
    fn print(&mut self, text: &str) -> Result<()>;

    /// A message for the user.
    fn tell(&mut self, message: &str);

    /// The user's answer to a prompt.
    fn ask(&mut self, prompt: &str, default: &str) -> Result<String>;
}
