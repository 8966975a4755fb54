//! Starts benchmark flights, and lists their results.

use egui::{RichText, Ui};

use crate::app::flight_result::FlightResult;
use crate::app::overlay::action::Action;
use crate::app::overlay::flight::FLIGHT_SECONDS;
use crate::app::overlay::widgets::{aside, section};
use crate::app::overlay::wiring::Actions;
use crate::app::settings::MOST_FLIGHTS;

/// The others are in a row's tooltip.
const LISTED_COLUMNS: usize = 5;

#[derive(Default)]
pub(crate) struct FlightsPanel {
    /// The newest is first.
    pub results: Vec<FlightResult>,
    /// A result that counts once the cells have been checked.
    pub unchecked: Option<FlightResult>,
    /// Of the flight under way.
    pub share_done: Option<f32>,
}

impl FlightsPanel {
    pub fn cells_were_checked(&mut self) {
        self.results.splice(..0, self.unchecked.take());
        self.results.truncate(MOST_FLIGHTS);
    }

    pub fn ui(&mut self, ui: &mut Ui, actions: &mut Actions) {
        section(ui, "Benchmark");
        ui.horizontal(|ui| {
            actions.button(ui, if self.share_done.is_some() { "Stop the flight" } else { "Fly" }, Action::ToggleFlight);
            if let Some(share) = self.share_done {
                ui.add(egui::ProgressBar::new(share).desired_height(8.0));
            } else if !self.results.is_empty() {
                if ui.button("Copy as Markdown").clicked() {
                    ui.ctx().copy_text(FlightResult::markdown(&self.results));
                    actions.push(Action::ShowNote("The table is on the clipboard.".to_owned()));
                }
                if ui.button("Clear").clicked() {
                    self.results.clear();
                }
            }
        });
        if self.results.is_empty() {
            return aside(
                ui,
                format!(
                    "Runs this world at Max for {FLIGHT_SECONDS} seconds, while the camera shows the whole grid, zooms to the cells and pans."
                ),
            );
        }
        egui::Grid::new("flights").spacing([14.0, 4.0]).min_col_width(0.0).min_row_height(16.0).striped(true).show(
            ui,
            |ui| {
                for heading in &FlightResult::HEADINGS[..LISTED_COLUMNS] {
                    ui.label(RichText::new(*heading).small().weak());
                }
                ui.end_row();
                for cells in self.results.iter().map(FlightResult::cells) {
                    let rest = FlightResult::HEADINGS.iter().zip(&cells).skip(LISTED_COLUMNS);
                    let tooltip =
                        rest.map(|(heading, cell)| format!("{heading}: {cell}")).collect::<Vec<_>>().join("\n");
                    for cell in &cells[..LISTED_COLUMNS] {
                        ui.label(cell).on_hover_text(&tooltip);
                    }
                    ui.end_row();
                }
            },
        );
    }
}
