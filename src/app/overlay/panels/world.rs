//! The soup and the grid.

use anyhow::Context;
use egui::Ui;

use crate::app::overlay::action::Action;
use crate::app::overlay::widgets::{aside, caption, choices, field, problem, section, was_entered};
use crate::app::overlay::wiring::Actions;
use crate::engine::memory_needed;
use crate::life::{Density, Edges, Grid, GridSize, Soup};
use crate::runner::Status;
use crate::support::{byte_size, counted, quoted, short};
use crate::world::Change;

const PRESETS: [(u32, &str); 6] =
    [(256, "256"), (1024, "1K"), (4096, "4K"), (16_384, "16K"), (65_536, "64K"), (262_144, "256K")];

pub(crate) struct WorldPanel {
    pub keyframe_mib: u32,
    percent: f64,
    seed: String,
    size: String,
    edges: Edges,
    shown: (Option<Soup>, Option<Grid>),
}

impl WorldPanel {
    pub fn new(keyframe_mib: u32) -> Self {
        let (percent, seed) = (Density::DEFAULT.fraction() * 100.0, Soup::random_seed().to_string());
        Self { keyframe_mib, percent, seed, size: String::new(), edges: Edges::Wrap, shown: (None, None) }
    }

    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }

    /// Shows in the fields whatever has changed in the world.
    pub fn follow(&mut self, status: &Status) {
        let (soup, grid) = std::mem::replace(&mut self.shown, (status.soup, Some(status.extent)));
        if let Some(soup) = status.soup.filter(|&new| Some(new) != soup && new != Soup::EMPTY) {
            self.percent = soup.density.fraction() * 100.0;
            self.seed = soup.seed.to_string();
        }
        if grid != Some(status.extent) {
            self.size = status.extent.size.to_string();
            self.edges = status.extent.edges;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        section(ui, "Soup");
        ui.horizontal(|ui| {
            let label = caption(ui, "Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(
                egui::Slider::new(&mut self.percent, 0.0..=100.0)
                    .suffix("%")
                    .min_decimals(0)
                    .clamping(egui::SliderClamping::Edits),
            )
            .labelled_by(label.id);
        });
        let is_entered = was_entered(&field(ui, "Seed", &mut self.seed));
        let seed = self
            .seed
            .trim()
            .parse::<u64>()
            .ok()
            .with_context(|| format!("{} is not a seed; write a whole number", quoted(&self.seed)));
        let soup = seed.inspect_err(|error| problem(ui, error)).ok().map(|seed| Soup { seed, density: self.density() });
        ui.horizontal(|ui| {
            actions.button(ui, "New soup", Action::NewSoup);
            let again = ui
                .add_enabled(soup.is_some(), egui::Button::new("Use this seed"))
                .on_hover_text("The same seed always gives the same soup");
            if let Some(soup) = soup
                && (again.clicked() || is_entered)
            {
                actions.ask(Change::uniform_soup(status.grid, status.rule, soup));
            }
            actions.button(ui, "Clear", Action::ClearGrid);
        });
        self.grid_section(ui, status, soup, actions);
    }

    fn grid_section(&mut self, ui: &mut Ui, status: &Status, soup: Option<Soup>, actions: &mut Actions) {
        section(ui, "Grid");
        ui.horizontal(|ui| {
            for (side, name) in PRESETS {
                ui.selectable_value(&mut self.size, format!("{side}x{side}"), name);
            }
        });
        field(ui, "Size", &mut self.size);
        choices(ui, "Edges", &mut self.edges, &[(Edges::Wrap, "Wrap"), (Edges::Dead, "Dead"), (Edges::Open, "Open")]);
        let grid = match self.size.parse::<GridSize>() {
            Ok(size) => Grid { size, edges: self.edges },
            Err(error) => return problem(ui, &error),
        };
        let memory = byte_size(memory_needed(grid.size, status.rule));
        aside(ui, format!("{} cells, in {memory} of GPU memory", short(grid.size.cells() as f64)));
        ui.horizontal(|ui| {
            let seeded = ui
                .add_enabled(soup.is_some(), egui::Button::new("Seed this grid"))
                .on_hover_text("Start a soup on this grid");
            if let Some(soup) = soup
                && seeded.clicked()
            {
                actions.ask(Change::uniform_soup(grid, status.rule, soup));
            }
            let resized = ui
                .add_enabled(grid != status.extent, egui::Button::new("Keep the cells"))
                .on_hover_text("Move the present cells to this grid");
            if resized.clicked() {
                actions.ask(Change::SetGrid(grid));
            }
        });

        section(ui, "Rewinding");
        ui.horizontal(|ui| {
            let label = caption(ui, "Budget");
            ui.add(egui::DragValue::new(&mut self.keyframe_mib).speed(16).suffix(" MiB").update_while_editing(false))
                .labelled_by(label.id);
        });
        let (count, bytes) = status.keyframe_usage;
        aside(
            ui,
            format!(
                "{} in {} of GPU memory. Seeks replay from the nearest.",
                counted(count as u64, "keyframe"),
                byte_size(bytes)
            ),
        );
    }
}
