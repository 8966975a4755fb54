//! Chooses what lies beyond the grid.

use egui::Ui;

use crate::app::overlay::widgets::{caption, choices};
use crate::life::{Axis, Edges};

const COMMON: [(Edges, &str); 3] = [(Edges::Wrap, "Wrap"), (Edges::Dead, "Dead"), (Edges::Open, "Open")];
const OTHERS: [Edges; 6] = [
    Edges::Shifted(Axis::X, 1),
    Edges::Klein(Axis::X, false),
    Edges::Cross,
    Edges::Sphere,
    Edges::Tube(Axis::X),
    Edges::Strip(Axis::X),
];

pub(super) fn edges_form(ui: &mut Ui, edges: &mut Edges) {
    ui.horizontal(|ui| {
        caption(ui, "Edges");
        ui.spacing_mut().item_spacing.x = 2.0;
        for (choice, name) in COMMON {
            ui.selectable_value(edges, choice, name);
        }
        let more = egui::ComboBox::from_id_salt("surface").selected_text("More").width(0.0).show_ui(ui, |ui| {
            for choice in OTHERS {
                if ui.selectable_label(edges.surface() == choice.surface(), choice.surface()).clicked() {
                    *edges = choice;
                }
            }
        });
        more.response.accessible_name("Other surfaces");
    });
    if *edges != edges.plain() {
        ui.horizontal(|ui| {
            caption(ui, "Surface");
            ui.strong(edges.surface());
            match edges {
                Edges::Shifted(_, shift) => {
                    _ = ui.add(egui::DragValue::new(shift).prefix("by ")).accessible_name("Shift")
                }
                Edges::Klein(_, is_shifted) => _ = ui.checkbox(is_shifted, "Shifted by 1"),
                _ => {}
            }
        });
    }
    match edges {
        Edges::Shifted(axis, _) | Edges::Klein(axis, _) => {
            choices(ui, "At the", axis, &[(Axis::X, "Top and bottom"), (Axis::Y, "Sides")])
        }
        Edges::Tube(axis) | Edges::Strip(axis) => {
            choices(ui, "Endless", axis, &[(Axis::X, "Across"), (Axis::Y, "Down")])
        }
        _ => {}
    }
}
