//! The list of keys.

use egui::Ui;

use crate::app::overlay::keys::{GESTURES, GROUPS};
use crate::app::overlay::widgets::section;

pub(super) fn list_keys(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 18.0;
    section(ui, "Pointer and arrows");
    GESTURES.into_iter().for_each(|(label, gesture)| row(ui, label, gesture));
    for (title, bindings) in GROUPS {
        section(ui, title);
        for binding in bindings.iter().filter(|binding| binding.has_keys()) {
            row(ui, binding.label, &binding.keys(ui.ctx()));
        }
    }
}

fn row(ui: &mut Ui, label: &str, keys: &str) {
    ui.horizontal(|ui| {
        ui.label(label);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(10.0);
            ui.weak(keys);
        });
    });
}
