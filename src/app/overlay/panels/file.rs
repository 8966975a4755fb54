//! Opening and saving, the pattern's comments, and earlier files and worlds.

use std::path::Path;
use std::time::SystemTime;

use egui::Ui;

use crate::app::overlay::action::Action;
use crate::app::overlay::{Overlay, Purpose, style};
use crate::journal::{KEPT_EDITED, KEPT_UNTOUCHED};
use crate::runner::{Request, Status};

impl Overlay {
    pub(super) fn file_panel(&mut self, ui: &mut Ui, status: &Status) {
        ui.horizontal(|ui| {
            self.button(ui, "Open…", Action::Open, status);
            self.button(ui, "Open clipboard", Action::OpenClipboard, status);
            self.button(ui, "Save…", Action::Save, status);
        });
        style::aside(ui, "A file can also be dropped on the window.");

        style::section(ui, &status.name());
        if !status.about.comments.is_empty() {
            let comments =
                egui::Label::new(egui::RichText::new(status.about.comments.join("\n")).small()).selectable(true);
            egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, |ui| ui.add(comments));
        }
        match &status.journal {
            Some(path) => {
                drop(ui.small("Every change is kept in a journal.").on_hover_text(path.display().to_string()))
            }
            None => style::aside(ui, "No journal is being kept."),
        }

        self.export_section(ui, status);

        if !self.settings.recent_files.is_empty() {
            style::section(ui, "Recent files");
        }
        for path in self.settings.recent_files.clone() {
            let name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
            if ui.add(egui::Button::new(name).truncate()).on_hover_text(&path).clicked() {
                self.chosen(Purpose::Open, path.into(), status);
            }
        }

        let earlier: Vec<_> =
            self.earlier.iter().filter(|earlier| Some(&earlier.path) != status.journal.as_ref()).cloned().collect();
        if !earlier.is_empty() {
            style::section(ui, "Earlier worlds");
            style::aside(
                ui,
                format!("The last {KEPT_EDITED} with edits are kept, and the last {KEPT_UNTOUCHED} without."),
            );
        }
        for journal in earlier {
            let tooltip = format!("{}, {}", journal.summary, age(journal.modified));
            if ui.add(egui::Button::new(&journal.summary).truncate()).on_hover_text(tooltip).clicked() {
                self.ask(Request::Resume(journal.path));
            }
        }
    }
}

fn age(time: SystemTime) -> String {
    format!("{} ago", indicatif::HumanDuration(time.elapsed().unwrap_or_default()))
}
