//! The built-in patterns, with a search field and previews.

use egui::{RichText, Ui, vec2};

use crate::app::overlay::action::Action;
use crate::app::overlay::style::accent;
use crate::app::overlay::thumbnail::thumbnail;
use crate::app::overlay::widgets::{Search, aside, section, was_entered};
use crate::app::overlay::wiring::Actions;
use crate::formats::library::{ENTRIES, Entry};
use crate::life::Cells;
use crate::runner::{FileRequest, Request, Status};

pub(crate) struct LibraryPanel {
    search: Search,
    patterns: Vec<Cells>,
}

impl Default for LibraryPanel {
    fn default() -> Self {
        Self {
            search: Search::default(),
            patterns: ENTRIES.iter().map(|entry| entry.pattern().trimmed().into()).collect(),
        }
    }
}

impl LibraryPanel {
    pub fn ui(&mut self, ui: &mut Ui, takes_focus: bool, status: &Status, actions: &mut Actions) {
        let field = self.search.ui(ui, "Search", takes_focus);
        let mut matching: Vec<_> =
            (0..ENTRIES.len()).filter(|&index| self.search.matches(&ENTRIES[index].searched_text())).collect();
        // "glider" is to find the glider before the guns that fire it.
        matching.sort_by_key(|&index| {
            (
                !ENTRIES[index].name().eq_ignore_ascii_case(self.search.text.trim()),
                !self.search.matches(ENTRIES[index].name()),
            )
        });
        let Some(&chosen) = self.search.choice(&matching) else { return aside(ui, "No pattern matches.") };
        aside(ui, "Enter places it in this world, and Shift+Enter opens it.");
        if was_entered(&field) {
            let can_be_placed = ENTRIES[chosen].document.rule == status.rule.unmarked()
                && !ui.input(|input| input.events.iter().any(has_shift));
            actions.push(if can_be_placed {
                Action::Float(self.patterns[chosen].clone())
            } else {
                Action::Ask(Request::File(FileRequest::OpenLibraryPattern(chosen)))
            });
        }
        let mut kind = None;
        for index in matching {
            let entry = &ENTRIES[index];
            if kind.replace(entry.kind) != Some(entry.kind) {
                section(ui, entry.kind);
            }
            let row = ui.horizontal_top(|ui| self.library_entry(ui, index, entry, actions)).response;
            if index == chosen && field.has_focus() {
                ui.painter().rect_stroke(row.rect.expand(1.0), 5.0, (1.0, accent(ui)), egui::StrokeKind::Inside);
                if self.search.has_moved {
                    row.scroll_to_me(None);
                }
            }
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
                    actions.ask(Request::File(FileRequest::OpenLibraryPattern(index)));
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

fn has_shift(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { modifiers, .. } if modifiers.shift)
}
