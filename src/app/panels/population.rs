//! The population plot, and whether the world has settled.

use egui::Ui;

use crate::analysis::LONGEST_PERIOD;
use crate::app::commands::{Action, Actions, FileAction, FilePurpose, TimeAction};
use crate::app::tab::WorldTab;
use crate::app::widgets::{population_plot, small_note};
use crate::support::{grouped, sentence};

#[derive(Default)]
pub(crate) struct PopulationPanel {
    /// For the generations, and for the population.
    is_logarithmic: [bool; 2],
}

impl PopulationPanel {
    pub fn ui(&mut self, ui: &mut Ui, tab: &WorldTab, actions: &mut Actions) {
        let status = &tab.status;
        population_plot(ui, &status.measured.populations, self.is_logarithmic);
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_logarithmic[0], "Log time");
            ui.checkbox(&mut self.is_logarithmic[1], "Log cells");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let save = ui.button("CSV…").accessible_name("Save the populations");
                actions.wire(save, Action::File(FileAction::Choose(FilePurpose::Populations)));
            });
        });
        if let Some(count) = status.measured.count {
            let area = count.bounds.filter(|_| status.grid.is_open()).unwrap_or(status.storage.area).area();
            let density = count.population as f64 / area as f64;
            let density = if density < 1e-3 { "Sparse".to_owned() } else { format!("Density {density:.4}") };
            ui.label(format!("{} cells at generation {}", grouped(count.population), grouped(count.generation)));
            let extent = count.bounds.map(|bounds| {
                format!(", within {} × {}", grouped(bounds.width.unsigned_abs()), grouped(bounds.height.unsigned_abs()))
            });
            small_note(ui, format!("{density}{}", extent.unwrap_or_default()));
        }
        ui.label(status.measured.fate.map_or("No period found so far".to_owned(), |fate| sentence(&fate.to_string())));
        let tooltip = format!("When it dies out or repeats, with any period up to {LONGEST_PERIOD}");
        let pauses = ui.checkbox(&mut { tab.pauses_when_settled }, "Pause where it settles").on_hover_text(tooltip);
        actions.wire(pauses, Action::Time(TimeAction::TogglePausingWhenSettled));
        if let Some(share) = status.storage.awake_share {
            small_note(ui, format!("{:.1}% of the grid is awake; the rest is skipped.", share * 100.0));
        }
    }
}
