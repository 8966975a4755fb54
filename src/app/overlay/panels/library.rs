//! The built-in patterns, with a search field and previews.

use egui::{RichText, Ui, vec2};

use crate::app::overlay::action::Action;
use crate::app::overlay::thumbnail::thumbnail;
use crate::app::overlay::widgets::{aside, field, section};
use crate::app::overlay::wiring::Actions;
use crate::formats::library::{ENTRIES, Entry};
use crate::life::Cells;
use crate::runner::Request;

pub(crate) struct LibraryPanel {
    query: String,
    patterns: Vec<Cells>,
}

impl Default for LibraryPanel {
    fn default() -> Self {
        Self { query: String::new(), patterns: ENTRIES.iter().map(|entry| entry.pattern().trimmed().into()).collect() }
    }
}

impl LibraryPanel {
    pub fn ui(&mut self, ui: &mut Ui, actions: &mut Actions) {
        field(ui, "Search", &mut self.query);
        let mut kind = None;
        for (index, entry) in ENTRIES.iter().enumerate() {
            if entry.matches(&self.query) {
                if kind.replace(entry.kind) != Some(entry.kind) {
                    section(ui, entry.kind);
                }
                ui.horizontal_top(|ui| self.library_entry(ui, index, entry, actions));
            }
        }
        if kind.is_none() {
            aside(ui, "No pattern matches.");
        }
    }

    fn library_entry(&mut self, ui: &mut Ui, index: usize, entry: &Entry, actions: &mut Actions) {
        let (pattern, name) = (self.patterns[index].clone(), entry.name());
        thumbnail(ui, name, &pattern, vec2(84.0, 64.0));

        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(name).strong());
            aside(ui, entry.description());
            ui.horizontal(|ui| {
                if ui
                    .small_button("Open")
                    .accessible_name(format!("Open {name}"))
                    .on_hover_text("As a world of its own")
                    .clicked()
                {
                    actions.ask(Request::OpenLibraryPattern(index));
                }
                if ui
                    .small_button("Place")
                    .accessible_name(format!("Place {name}"))
                    .on_hover_text("In this world, where you click")
                    .clicked()
                {
                    actions.push(Action::Float(pattern));
                }
            });
        });
    }
}
