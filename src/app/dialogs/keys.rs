//! The list of keys.

use egui::Ui;

use crate::app::commands::{GESTURES, GROUPS};
use crate::app::widgets::{GAP, heading, small_note};

/// Shows the list, and returns whether it should close.
pub(super) fn list_keys(ui: &mut Ui) -> bool {
    let gestures = Vec::from_iter(GESTURES.map(|(label, gesture)| (label, gesture.to_owned())));
    let commands = GROUPS.map(|(title, bindings)| {
        let with_keys = bindings.iter().filter(|binding| binding.has_keys());
        (title, with_keys.map(|binding| (binding.label, binding.keys(ui.ctx()).join(" or "))).collect())
    });
    let groups = Vec::from_iter([("Pointer and arrows", gestures)].into_iter().chain(commands));
    let height = ui.ctx().content_rect().height() * 0.75 - 40.0;
    let count = if ui.available_width() > 600.0 { 2 } else { 1 };
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0 * GAP, 2.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.columns(count, |columns| {
            for (title, rows) in &groups {
                let shortest = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
                let column = shortest.expect("there is a column");
                heading(column, title);
                for (label, keys) in rows {
                    row(column, label, keys);
                }
                column.add_space(GAP);
            }
        });
    });
    let last = ui.horizontal(|ui| {
        let is_closed = ui.button("Close").clicked();
        small_note(ui, "The search finds every command, also those with no key.");
        is_closed
    });
    last.inner
}

fn row(ui: &mut Ui, label: &str, keys: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(GAP);
            ui.label(egui::RichText::new(keys).small().weak());
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(label).truncate())
            });
        });
    });
}
