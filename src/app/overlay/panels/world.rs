//! The soup and the grid.

use anyhow::Context;
use egui::Ui;

use crate::app::overlay::action::Action;
use crate::app::overlay::{Overlay, style};
use crate::engine::memory_needed;
use crate::life::{Density, Edges, Grid, GridSize, Soup};
use crate::runner::Status;
use crate::support::{byte_size, quoted};
use crate::world::Change;

const PRESETS: [(u32, &str); 6] =
    [(256, "256"), (1024, "1K"), (4096, "4K"), (16_384, "16K"), (65_536, "64K"), (262_144, "256K")];

pub(in crate::app::overlay) struct Form {
    percent: f64,
    seed: String,
    size: String,
    edges: Edges,
    shown: (Option<Soup>, Option<Grid>),
}

impl Default for Form {
    fn default() -> Self {
        let (percent, seed) = (Density::DEFAULT.fraction() * 100.0, Soup::random_seed().to_string());
        Self { percent, seed, size: String::new(), edges: Edges::Wrap, shown: (None, None) }
    }
}

impl Form {
    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }

    pub fn follow(&mut self, status: &Status) {
        let (soup, grid) = std::mem::replace(&mut self.shown, (status.soup, Some(status.grid)));
        if let Some(soup) = status.soup.filter(|&new| Some(new) != soup && new != Soup::EMPTY) {
            (self.percent, self.seed) = (soup.density.fraction() * 100.0, soup.seed.to_string());
        }
        if grid != Some(status.grid) {
            (self.size, self.edges) = (status.grid.size.to_string(), status.grid.edges);
        }
    }
}

impl Overlay {
    pub(super) fn world_panel(&mut self, ui: &mut Ui, status: &Status) {
        style::section(ui, "Soup");
        let form = &mut self.forms.world;
        ui.horizontal(|ui| {
            let label = style::caption(ui, "Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(
                egui::Slider::new(&mut form.percent, 0.0..=100.0)
                    .suffix("%")
                    .min_decimals(0)
                    .clamping(egui::SliderClamping::Edits),
            )
            .labelled_by(label.id);
        });
        let is_entered = style::was_entered(&style::field(ui, "Seed", &mut form.seed));
        let seed = form
            .seed
            .trim()
            .parse::<u64>()
            .ok()
            .with_context(|| format!("{} is not a seed; write a whole number", quoted(&form.seed)));
        let soup =
            seed.inspect_err(|error| style::problem(ui, error)).ok().map(|seed| Soup { seed, density: form.density() });
        ui.horizontal(|ui| {
            self.button(ui, "New soup", Action::NewSoup, status);
            let again = ui
                .add_enabled(soup.is_some(), egui::Button::new("Use this seed"))
                .on_hover_text("The same seed always gives the same soup");
            if let Some(soup) = soup.filter(|_| again.clicked() || is_entered) {
                self.start_soup(soup, status);
            }
            self.button(ui, "Clear", Action::ClearGrid, status);
        });
        self.grid_section(ui, status, soup);
    }

    fn grid_section(&mut self, ui: &mut Ui, status: &Status, soup: Option<Soup>) {
        style::section(ui, "Grid");
        let form = &mut self.forms.world;
        ui.horizontal(|ui| {
            for (side, name) in PRESETS {
                ui.selectable_value(&mut form.size, format!("{side}x{side}"), name);
            }
        });
        style::field(ui, "Size", &mut form.size);
        style::choices(
            ui,
            "Edges",
            &mut form.edges,
            &[(Edges::Wrap, "Wrap"), (Edges::Dead, "Dead"), (Edges::Open, "Open")],
        );
        let grid = match form.size.parse::<GridSize>() {
            Ok(size) => Grid { size, edges: form.edges },
            Err(error) => return style::problem(ui, &error),
        };
        let memory = byte_size(memory_needed(grid.size, status.rule));
        style::aside(ui, format!("{} cells, in {memory} of GPU memory", style::short(grid.size.cells() as f64)));
        ui.horizontal(|ui| {
            let seeded = ui
                .add_enabled(soup.is_some(), egui::Button::new("Seed this grid"))
                .on_hover_text("Start a soup on this grid");
            if let Some(soup) = soup.filter(|_| seeded.clicked()) {
                self.ask(Change::Soup { grid, rule: status.rule, soup });
            }
            let resized = ui
                .add_enabled(grid != status.grid, egui::Button::new("Keep the cells"))
                .on_hover_text("Move the present cells to this grid");
            if resized.clicked() {
                self.ask(Change::SetGrid(grid));
            }
        });

        style::section(ui, "Rewinding");
        ui.horizontal(|ui| {
            let label = style::caption(ui, "Budget");
            ui.add(
                egui::DragValue::new(&mut self.settings.keyframe_mib)
                    .speed(16)
                    .suffix(" MiB")
                    .update_while_editing(false),
            )
            .labelled_by(label.id);
        });
        let (count, bytes) = status.keyframe_usage;
        style::aside(
            ui,
            format!("{count} keyframes take {} of GPU memory. Seeks replay from the nearest.", byte_size(bytes)),
        );
    }
}
