//! Any size of grid, and what lies beyond it.

use egui::Ui;

use super::edges_form::edges_form;
use crate::app::commands::{Action, Actions, SoupAction};
use crate::app::widgets::{error_label, field, focus_and_select, small_note, was_entered};
use crate::engine::memory_needed;
use crate::life::{Edges, Grid, GridSize};
use crate::runner::Status;
use crate::support::{byte_size, short};
use crate::world::Change;

#[derive(Default)]
pub(crate) struct GridPanel {
    size: String,
    /// The world's grid when the form was filled from it, and the edges that are chosen.
    grids: Option<(Grid, Edges)>,
}

impl GridPanel {
    pub fn ui(&mut self, ui: &mut Ui, takes_focus: bool, status: &Status, actions: &mut Actions) {
        if self.grids.is_none_or(|(shown, _)| shown != status.grid) {
            self.size = status.grid.size.to_string();
            self.grids = None;
        }
        let (_, edges) = self.grids.get_or_insert((status.grid, status.grid.edges));
        let field = field(ui, "Size", &mut self.size);
        if takes_focus {
            focus_and_select(&field, &self.size);
        }
        let size = self.size.parse::<GridSize>().inspect_err(|error| error_label(ui, error)).ok();
        edges_form(ui, edges);
        let grid = size.map(|size| Grid { size, edges: *edges });
        let grid = grid.filter(|grid| grid.check_rule(status.rule).inspect_err(|error| error_label(ui, error)).is_ok());
        let Some(grid) = grid else {
            if was_entered(&field) {
                field.request_focus();
            }
            return;
        };
        let memory = byte_size(memory_needed(grid.size, status.rule));
        small_note(ui, format!("{} cells, in {memory} of GPU memory", short(grid.size.cells() as f64)));
        ui.horizontal(|ui| {
            if ui.button("Seed this grid").on_hover_text("A new soup, as it is set above").clicked()
                || was_entered(&field)
            {
                actions.push(Action::Soup(SoupAction::OnGrid(grid)));
            }
            let keep = ui.add_enabled(grid != status.grid, egui::Button::new("Keep the cells"));
            if keep.on_hover_text("Move the present cells to this grid").clicked() {
                actions.ask(Change::SetGrid(grid));
            }
        });
    }
}
