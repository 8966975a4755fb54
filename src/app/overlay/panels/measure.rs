//! The population plot, and whether the world has settled.

use egui::Ui;

use crate::analysis::LONGEST_PERIOD;
use crate::app::overlay::{Order, Overlay, Purpose, style};
use crate::runner::Status;
use crate::support::grouped;

#[derive(Default)]
pub(in crate::app::overlay) struct Form {
    pub pauses_when_settled: bool,
}

impl Overlay {
    pub(super) fn measure_panel(&mut self, ui: &mut Ui, status: &Status) {
        style::section(ui, "Population by generation");
        let points =
            status.populations.samples().iter().map(|&(generation, population)| [generation as f64, population as f64]);
        style::plot(ui, "Population", points.collect());
        if let Some(count) = status.count {
            let density = count.population as f64 / status.grid.size.cells() as f64;
            let density = if density < 1e-3 { "Sparse".to_owned() } else { format!("Density {density:.4}") };
            ui.label(format!("{} cells at generation {}", grouped(count.population), grouped(count.generation)));
            let extent =
                count.bounds.map(|bounds| format!(", within {} × {}", grouped(bounds.width), grouped(bounds.height)));
            style::aside(ui, format!("{density}{}", extent.unwrap_or_default()));
        }
        if ui.button("Save as CSV…").clicked() {
            self.orders.push(Order::Dialog(Purpose::Populations));
        }

        style::section(ui, "Settling");
        ui.label(status.fate.map_or("No period found so far".to_owned(), |fate| style::sentence(&fate.to_string())));
        let tooltip = format!("When it dies out or repeats, with any period up to {LONGEST_PERIOD}");
        ui.checkbox(&mut self.forms.measure.pauses_when_settled, "Pause where it settles").on_hover_text(tooltip);
        if let Some(share) = status.awake_share {
            style::aside(ui, format!("{:.1}% of the grid is awake; the rest is skipped.", share * 100.0));
        }
    }
}
