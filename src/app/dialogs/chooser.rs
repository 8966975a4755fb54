//! The one file that is being chosen, in the system's dialog or else in a prompt.

use std::path::PathBuf;

use egui::Context;

use super::prompt::PathPrompt;
use crate::app::commands::{Actions, FilePurpose};

/// How the system's dialog ended.
#[derive(Debug)]
pub(crate) enum DialogAnswer {
    Chosen(PathBuf),
    Cancelled,
    Unavailable,
}

/// What the file is for, and the prompt for it where the system has no dialog.
#[derive(Default)]
pub(crate) struct FileChooser(Option<(FilePurpose, Option<PathPrompt>)>);

impl FileChooser {
    /// Starts choosing a file. Returns false if another is being chosen already.
    pub fn begin(&mut self, purpose: FilePurpose) -> bool {
        let is_free = self.0.is_none();
        self.0.get_or_insert((purpose, None));
        is_free
    }

    /// The system's dialog has closed. Returns the file, if one was chosen.
    pub fn answer(&mut self, answer: DialogAnswer) -> Option<(FilePurpose, PathBuf)> {
        let (purpose, _) = self.0.take()?;
        match answer {
            DialogAnswer::Chosen(path) => return Some((purpose, path)),
            DialogAnswer::Unavailable => self.0 = Some((purpose, Some(PathPrompt::new(purpose)))),
            _ => {}
        }
        None
    }

    /// Closes the prompt, and returns whether one was open.
    pub fn close_prompt(&mut self) -> bool {
        self.0.take_if(|(_, prompt)| prompt.is_some()).is_some()
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn is_for_saving_cells(&self) -> bool {
        self.0.as_ref().is_some_and(|(purpose, _)| purpose.saves_cells())
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        if let Some((_, Some(prompt))) = &mut self.0 {
            prompt.show(context, actions);
        }
    }
}
