//! The questions that come with scripts: whether to run one that was dropped, and those that one asks.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use egui::{RichText, Ui};

use crate::app::commands::{Action, Actions, ScriptAction};
use crate::app::widgets::{code_lines, field, focus_and_select, primary_button, small_note, was_entered};
use crate::script::{Prompt, Wanted};
use crate::support::printable;

/// How many bytes of a script are shown.
const MAX_SHOWN: u64 = 1 << 20;

pub(crate) struct ScriptOffer {
    path: PathBuf,
    lines: Vec<String>,
}

impl ScriptOffer {
    pub fn of(path: PathBuf) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(&path).and_then(|file| file.take(MAX_SHOWN).read_to_end(&mut bytes));
        let is_cut = read.with_context(|| format!("cannot open {}", path.display()))? as u64 == MAX_SHOWN;
        let mut lines = Vec::from_iter(String::from_utf8_lossy(&bytes).lines().map(str::to_owned));
        lines.extend(is_cut.then(|| "(The rest is too long to show.)".to_owned()));
        Ok(Self { path, lines })
    }

    /// Shows the script, and returns whether the dialog should close.
    pub fn ui(&self, ui: &mut Ui, actions: &mut Actions) -> bool {
        ui.label("A script can do whatever you can, such as deleting your files. Run it only if you trust it.");
        small_note(ui, printable(&self.path.to_string_lossy()));
        let height = (ui.ctx().content_rect().height() - 300.0).clamp(60.0, 340.0);
        code_lines(ui, height, self.lines.len(), false, |index| &self.lines[index]);
        let buttons = ui.horizontal(|ui| {
            let is_refused = primary_button(ui, "Cancel").clicked();
            let is_run = ui.button("Run it").clicked();
            if is_run {
                actions.push(Action::Script(ScriptAction::Run(self.path.clone())));
            }
            is_refused || is_run
        });
        buttons.inner
    }
}

pub(crate) struct ScriptPrompt {
    /// The script's name.
    pub title: String,
    prompt: Prompt,
    is_new: bool,
}

impl ScriptPrompt {
    pub fn new(title: String, prompt: Prompt) -> Self {
        Self { title, prompt, is_new: true }
    }

    pub fn ui(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let is_new = self.is_new && !ui.is_sizing_pass();
        self.is_new &= !is_new;
        let lines =
            Vec::from_iter(self.prompt.message.trim().lines().map(|line| printable(&line.replace('\t', "    "))));
        let height = (ui.ctx().content_rect().height() - 260.0).max(60.0);
        egui::ScrollArea::vertical().max_height(height).show(ui, |ui| ui.label(RichText::new(lines.join("\n"))));
        let mut answer =
            |text: Option<&str>| actions.push(Action::Script(ScriptAction::Answer(text.map(str::to_owned))));
        let (labels, typed) = match &mut self.prompt.wants {
            Wanted::OneOf(labels) => (labels.clone(), None),
            Wanted::Nothing => (vec!["OK".to_owned()], None),
            Wanted::Text(text) | Wanted::File { default: text, .. } => {
                let field = field(ui, "Answer", text);
                if is_new {
                    focus_and_select(&field, text);
                }
                if was_entered(&field) {
                    answer(Some(text));
                }
                (vec!["OK".to_owned()], Some(text.clone()))
            }
        };
        ui.horizontal(|ui| {
            for (place, label) in labels.iter().enumerate() {
                let button =
                    if place == 0 { primary_button(ui, &printable(label)) } else { ui.button(printable(label)) };
                if is_new && place == 0 && typed.is_none() {
                    button.request_focus();
                }
                if button.clicked() {
                    answer(Some(typed.as_ref().unwrap_or(label)));
                }
            }
            if !matches!(self.prompt.wants, Wanted::OneOf(_)) && ui.button("Cancel").clicked() {
                answer(None);
            }
        });
    }
}
