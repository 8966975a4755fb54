//! A script's copy of the clipboard, which spares it a wait for the window at each paste.

use anyhow::Result;

use super::frontend::Frontend;

#[derive(Default)]
pub(super) struct Clipboard {
    /// `None` until the window's has been read.
    text: Option<String>,
    is_news: bool,
}

impl Clipboard {
    pub fn text(&mut self, frontend: &mut dyn Frontend) -> Result<String> {
        if let (None, Some(window)) = (&self.text, frontend.window()) {
            self.text = Some(window.clipboard()?);
        }
        Ok(self.text.clone().unwrap_or_default())
    }

    pub fn set(&mut self, text: String) {
        (self.text, self.is_news) = (Some(text), true);
    }

    /// What the script has put there, if the window has not had it yet.
    pub fn take_news(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_news).then(|| self.text.clone())?
    }

    /// The user has had the chance to copy something else.
    pub fn forget(&mut self) {
        self.text.take_if(|_| !self.is_news);
    }
}
