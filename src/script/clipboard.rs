//! A script's copy of the clipboard, which spares it a wait for the window at each paste.

use anyhow::Result;

use super::frontend::Frontend;

#[derive(Default)]
pub(super) struct Clipboard {
    /// `None` until the window's clipboard has been read.
    text: Option<String>,
    /// Whether the script has set the text, and the window has not been told yet.
    is_unsent: bool,
}

impl Clipboard {
    pub fn text(&mut self, frontend: &mut dyn Frontend) -> Result<String> {
        if let (None, Some(window)) = (&self.text, frontend.window()) {
            self.text = Some(window.clipboard()?);
        }
        Ok(self.text.clone().unwrap_or_default())
    }

    pub fn set(&mut self, text: String) {
        self.text = Some(text);
        self.is_unsent = true;
    }

    /// What the script has put there, if the window has not had it yet.
    pub fn take_unsent(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_unsent).then(|| self.text.clone())?
    }

    /// Drops the copy, because the user may have copied something else meanwhile.
    pub fn forget(&mut self) {
        self.text.take_if(|_| !self.is_unsent);
    }
}
