//! Opening and saving, and earlier files and worlds.

use std::path::Path;
use std::time::SystemTime;

use egui::Ui;

use super::export::ExportForm;
use crate::app::overlay::action::Action;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::widgets::{aside, section};
use crate::app::overlay::wiring::Actions;
use crate::app::settings::MOST_RECENT_FILES;
use crate::journal::{KEPT_EDITED, KEPT_UNTOUCHED, PastJournal};
use crate::runner::{Request, Status, TimeRequest};
use crate::support::printable;

pub(crate) struct FilePanel {
    pub export: ExportForm,
    /// Whether the window system tells of a file that is dropped on the window.
    pub takes_drops: bool,
    /// The latest first.
    pub recent_files: Vec<String>,
    /// Newest first.
    pub past_journals: Vec<PastJournal>,
}

impl FilePanel {
    pub fn new(recent_files: Vec<String>) -> Self {
        Self { export: ExportForm::default(), takes_drops: true, recent_files, past_journals: Vec::new() }
    }

    pub fn note_file(&mut self, path: &Path) {
        if let Some(path) = path.canonicalize().ok().as_deref().and_then(Path::to_str) {
            self.recent_files.retain(|recent| recent != path);
            self.recent_files.insert(0, path.to_owned());
            self.recent_files.truncate(MOST_RECENT_FILES);
        }
    }

    pub fn note_left(&mut self, left: PastJournal) {
        self.past_journals.retain(|journal| journal.path != left.path);
        self.past_journals.insert(0, left);
    }

    /// The worlds that could be resumed.
    pub fn other_journals<'a>(&'a self, status: &'a Status) -> impl Iterator<Item = &'a PastJournal> {
        self.past_journals.iter().filter(|journal| Some(&journal.path) != status.files.journal.as_ref())
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        ui.horizontal(|ui| {
            actions.button(ui, "Open…", Action::Open);
            actions.button(ui, "Open clipboard", Action::OpenClipboard);
            actions.button(ui, "Save…", Action::Save);
        });
        aside(
            ui,
            if self.takes_drops {
                "A pattern or a rule file can also be dropped on the window."
            } else {
                "Wayland passes no dropped file to this window. Copy the file instead, and choose Open clipboard."
            },
        );

        section(ui, &status.name());
        if !status.origin.about.comments.is_empty() {
            actions.button(ui, "Its comments", Action::ToggleComments);
        }
        match &status.files.journal {
            Some(path) => {
                drop(ui.small("Every change is kept in a journal.").on_hover_text(path.display().to_string()))
            }
            None => aside(ui, "No journal is being kept."),
        }

        self.export.ui(ui, status, actions);

        if !self.recent_files.is_empty() {
            section(ui, "Recent files");
        }
        for path in &self.recent_files {
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            if ui.add(egui::Button::new(printable(&name)).truncate()).on_hover_text(printable(path)).clicked() {
                actions.push(Action::UseFile(Purpose::Open, path.into()));
            }
        }

        let earlier: Vec<_> = self.other_journals(status).collect();
        if !earlier.is_empty() {
            section(ui, "Earlier worlds");
            aside(ui, format!("The last {KEPT_EDITED} with edits are kept, and the last {KEPT_UNTOUCHED} without."));
        }
        for journal in earlier {
            let tooltip = format!("{}, {}", journal.summary, age(journal.modified));
            let text = format!("{}{}", if journal.has_edits { "Edited: " } else { "" }, journal.summary);
            if ui.add(egui::Button::new(text).truncate()).on_hover_text(tooltip).clicked() {
                actions.ask(Request::Time(TimeRequest::Resume(journal.path.clone())));
            }
        }
    }
}

fn age(time: SystemTime) -> String {
    format!("{} ago", indicatif::HumanDuration(time.elapsed().unwrap_or_default()))
}
