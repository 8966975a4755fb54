//! A world's name and comments, to read and to edit.

use std::sync::Arc;

use egui::Ui;

use crate::app::commands::{Action, Actions, FileAction, FilePurpose, TabId};
use crate::app::widgets::{field, small_note};
use crate::formats::About;
use crate::runner::{EditRequest, Request, RunId, Status};
use crate::support::{counted, printable};

/// Laying text out takes about a hundred times its size in memory.
const MAX_SHOWN_BYTES: usize = 50_000;

#[derive(Default)]
pub(crate) struct AboutPanel {
    name: String,
    comments: String,
    /// LifeViewer's `[[ ]]` commands, which are kept but not shown.
    commands: Vec<String>,
    /// Whether the comments are too long to show whole, and so to edit.
    is_cut: bool,
    /// What the fields were filled from.
    source: Option<(TabId, RunId, Arc<About>)>,
    is_typing: bool,
}

impl AboutPanel {
    pub fn ui(&mut self, ui: &mut Ui, tab: TabId, status: &Status, actions: &mut Actions) {
        let about = &status.origin.about;
        // What has been typed is ahead of the status until the runner has caught up.
        let is_ahead = self.is_typing || !status.backlog.is_empty;
        let is_current = |(of, run, shown): &(TabId, RunId, Arc<About>)| {
            (*of, *run) == (tab, status.run) && (is_ahead || Arc::ptr_eq(shown, about))
        };
        if !self.source.as_ref().is_some_and(is_current) {
            self.fill(about);
            self.source = Some((tab, status.run, about.clone()));
        }
        let name = field(ui, "Name", &mut self.name);
        let comments = egui::ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).show(ui, |ui| {
            let edit =
                egui::TextEdit::multiline(&mut self.comments).interactive(!self.is_cut).font(egui::TextStyle::Small);
            let edit = edit.hint_text("Comments, which are saved with it").desired_width(f32::INFINITY).margin(6);
            ui.add(edit.char_limit(MAX_SHOWN_BYTES)).accessible_name("Comments")
        });
        self.is_typing = name.has_focus() || comments.inner.has_focus();
        if name.changed() || comments.inner.changed() {
            let mut typed = About::typed(&self.name, &self.comments);
            if self.is_cut {
                typed.comments.clone_from(&about.comments);
            } else {
                typed.comments.extend_from_slice(&self.commands);
            }
            actions.ask(Request::Edit(EditRequest::Describe(Arc::new(typed))));
        }
        if self.is_cut {
            let lines = counted(about.comments.len() as u64, "comment line");
            small_note(ui, format!("Only the start of its {lines} is shown. Saving keeps them all."));
        }
        let file = status.files.own.as_ref().map(|path| printable(&path.display().to_string()));
        small_note(ui, file.unwrap_or("It has no file yet.".to_owned()));
        ui.horizontal(|ui| {
            actions.button(ui, "Save", Action::File(FileAction::Save));
            actions.button(ui, "Save as…", Action::File(FileAction::Choose(FilePurpose::SaveWorld)));
        });
    }

    fn fill(&mut self, about: &About) {
        self.name = about.name.clone().unwrap_or_default();
        self.comments = String::new();
        self.is_cut = false;
        let prose;
        [prose, self.commands] = about.prose_and_commands();
        for line in &prose {
            let room = MAX_SHOWN_BYTES.saturating_sub(self.comments.len());
            self.comments.extend([&line[..line.floor_char_boundary(room)], "\n"]);
            self.is_cut = line.len() >= room;
            if self.is_cut {
                break;
            }
        }
        self.comments.pop();
    }
}
