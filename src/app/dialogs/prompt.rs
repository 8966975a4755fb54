//! A file browser of our own, for a system that has no file dialog.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Context, Ui};

use crate::app::commands::{Action, Actions, FileAction, FilePurpose};
use crate::app::widgets::{
    Listing, error_label, list_row, long_list, modal, optional_field, primary_button, small_note, was_entered,
};
use crate::support::printable;

const ROW_HEIGHT: f32 = 26.0;

pub(super) struct PathPrompt {
    purpose: FilePurpose,
    text: String,
    /// The files of the folder that the text leads into.
    listing: Option<Listing>,
}

impl PathPrompt {
    pub fn new(purpose: FilePurpose) -> Self {
        Self { purpose, text: String::new(), listing: None }
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let purpose = self.purpose;
        modal(context, purpose.title(), 440.0, |ui| {
            let suggested = purpose.suggested_name().unwrap_or_default();
            let field = optional_field(ui, "Path", &mut self.text, suggested);
            let lacks_a_name = self.text.trim().chars().next_back().is_none_or(std::path::is_separator);
            let typed =
                purpose.completed(format!("{}{}", self.text.trim(), if lacks_a_name { suggested } else { "" }).into());
            let replaces = !purpose.reads() && typed.exists();
            let mut is_chosen = was_entered(&field) && !replaces;
            let height = (context.content_rect().height() - 270.0).clamp(40.0, 260.0);
            let picked = ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ui.set_min_height(height);
                self.files(ui)
            });
            if let Some(path) =
                picked.inner.or_else(|| Some(PathBuf::from(self.text.trim())).filter(|path| is_chosen && path.is_dir()))
            {
                self.text = path.display().to_string();
                self.text.extend((path.is_dir() && !self.text.ends_with(MAIN_SEPARATOR)).then_some(MAIN_SEPARATOR));
                is_chosen = false;
                // A fresh state puts the cursor at the end.
                egui::text_edit::TextEditState::default().store(context, field.id);
            }
            if ui.memory(|memory| memory.focused().is_none()) && !is_chosen {
                field.request_focus();
            }
            ui.horizontal(|ui| {
                let verb = match purpose {
                    _ if purpose.reads() => "Open",
                    _ if replaces => "Replace",
                    _ => "Save",
                };
                if (primary_button(ui, verb).clicked() || is_chosen) && !typed.as_os_str().is_empty() {
                    actions.push(Action::File(FileAction::Use(purpose, typed)));
                }
                actions.button(ui, "Cancel", Action::Escape);
            });
        });
    }

    /// Lists what begins with the name that has been typed so far. Returns the one that was clicked.
    fn files(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let typed = self.text.trim();
        let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let folder = std::path::absolute(if folder.is_empty() { "." } else { folder }).ok()?;
        small_note(ui, printable(&format!("In {}", folder.display())));
        self.listing.take_if(|listing| listing.folder != folder);
        let listing = self.listing.get_or_insert_with(|| Listing::of(folder.clone(), self.purpose.filter().1));
        let entries = listing.entries(ui.ctx())?.as_ref().inspect_err(|error| error_label(ui, error)).ok()?;
        let matching = entries.iter().filter(|entry| entry.name.to_lowercase().starts_with(&start.to_lowercase()));
        let named = matching.map(|entry| (entry.name.as_str(), entry.path.as_path(), entry.is_folder));
        let rows: Vec<(&str, &Path, bool)> =
            folder.parent().map(|parent| ("..", parent, true)).into_iter().chain(named).collect();
        let mut picked = None;
        long_list(ui, ROW_HEIGHT, rows.len(), None, |ui, index| {
            let (name, path, is_folder) = rows[index];
            let name = printable(name) + if is_folder { std::path::MAIN_SEPARATOR_STR } else { "" };
            let (row, mut inside) = list_row(ui, ROW_HEIGHT, &format!("Choose {name}"), false);
            inside.add(egui::Label::new(name).truncate());
            picked = row.clicked().then(|| path.to_owned()).or(picked.take());
        });
        picked
    }
}
