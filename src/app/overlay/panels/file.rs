//! Opening and saving, the pattern's comments, and earlier files and worlds.

use std::path::Path;
use std::time::SystemTime;

use egui::{RichText, Ui};

use super::export::ExportForm;
use crate::app::overlay::action::Action;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::widgets::{aside, section};
use crate::app::overlay::wiring::Actions;
use crate::journal::{KEPT_EDITED, KEPT_UNTOUCHED, PastJournal};
use crate::runner::{Request, Status};
use crate::support::{counted, printable};

const MOST_RECENT_FILES: usize = 8;
/// Laying text out takes about a hundred times its size in memory.
const MOST_SHOWN_COMMENT_BYTES: usize = 50_000;

pub(crate) struct FilePanel {
    pub export: ExportForm,
    /// The latest first.
    pub recent_files: Vec<String>,
    /// Newest first.
    pub past_journals: Vec<PastJournal>,
}

impl FilePanel {
    pub fn new(recent_files: Vec<String>) -> Self {
        Self { export: ExportForm::default(), recent_files, past_journals: Vec::new() }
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
        self.past_journals.iter().filter(|journal| Some(&journal.path) != status.journal.as_ref())
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        ui.horizontal(|ui| {
            actions.button(ui, "Open…", Action::Open);
            actions.button(ui, "Open clipboard", Action::OpenClipboard);
            actions.button(ui, "Save…", Action::Save);
        });
        aside(ui, "A file can also be dropped on the window.");

        section(ui, &status.name());
        if !status.about.comments.is_empty() {
            comments(ui, &status.about.comments);
        }
        match &status.journal {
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
                actions.ask(Request::Resume(journal.path.clone()));
            }
        }
    }
}

fn age(time: SystemTime) -> String {
    format!("{} ago", indicatif::HumanDuration(time.elapsed().unwrap_or_default()))
}

fn comments(ui: &mut Ui, lines: &[String]) {
    let (mut text, mut is_cut) = (String::new(), false);
    for line in lines {
        let room = MOST_SHOWN_COMMENT_BYTES.saturating_sub(text.len());
        text.extend([&line[..line.floor_char_boundary(room)], "\n"]);
        is_cut = line.len() >= room;
        if is_cut {
            break;
        }
    }
    let label = egui::Label::new(RichText::new(text.trim_end()).small()).selectable(true);
    egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, |ui| ui.add(label));
    if is_cut {
        aside(
            ui,
            format!(
                "Only the start of its {} is shown. Saving keeps them all.",
                counted(lines.len() as u64, "comment line")
            ),
        );
    }
}
