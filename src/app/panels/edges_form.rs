//! Chooses what lies beyond the grid.

use egui::Ui;

use crate::app::widgets::{caption, choices, dropdown, menu, menu_item};
use crate::life::{Axis, Edges};
use crate::support::sentence;

const ALL: [(Edges, &str); 9] = [
    (Edges::Wrap, "Each edge joins the one opposite"),
    (Edges::Dead, "All is dead beyond the edges"),
    (Edges::Open, "It has no edges"),
    (Edges::Shifted(Axis::X, 1), "One pair joins with an offset"),
    (Edges::Klein(Axis::X, false), "One pair joins mirrored"),
    (Edges::Cross, "Both pairs join mirrored"),
    (Edges::Sphere, "The top joins the left"),
    (Edges::Tube(Axis::X), "Endless one way, joined the other"),
    (Edges::Strip(Axis::X), "Endless one way, dead the other"),
];

pub(super) fn edges_form(ui: &mut Ui, edges: &mut Edges) {
    ui.horizontal(|ui| {
        caption(ui, "Edges");
        let name = |edges: Edges| sentence(edges.surface()).trim_end_matches('.').to_owned();
        let button = dropdown(ui, "Edges", &name(*edges), ui.available_width());
        menu(egui::Popup::menu(&button), 370.0, |ui| {
            for (choice, meaning) in ALL {
                if menu_item(ui, &name(choice), meaning, edges.surface() == choice.surface()).clicked() {
                    *edges = choice;
                }
            }
        });
    });
    if matches!(edges, Edges::Shifted(..) | Edges::Klein(..)) {
        ui.horizontal(|ui| {
            caption(ui, "Shift");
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
            choices(ui, "At the", axis, &[(Axis::X, "Top"), (Axis::Y, "Sides")])
        }
        Edges::Tube(axis) | Edges::Strip(axis) => {
            choices(ui, "Endless", axis, &[(Axis::X, "Across"), (Axis::Y, "Down")])
        }
        _ => {}
    }
}
