//! The soup and the grid.

use anyhow::Result;
use egui::Ui;

use super::edges_form::edges_form;
use super::soup_form::SoupForm;
use crate::app::overlay::action::Action;
use crate::app::overlay::widgets::{aside, caption, choices, field, problem, section};
use crate::app::overlay::wiring::Actions;
use crate::engine::{EngineChoice, EngineKind, memory_needed};
use crate::life::{Edges, Grid, GridSize, Soup};
use crate::runner::{RunId, Status};
use crate::support::{byte_size, counted, short};
use crate::world::Change;

const PRESETS: [(u32, &str); 6] =
    [(256, "256"), (1024, "1K"), (4096, "4K"), (16_384, "16K"), (65_536, "64K"), (262_144, "256K")];

pub(crate) struct WorldPanel {
    pub keyframe_mib: u32,
    pub soup: SoupForm,
    pub engine: EngineChoice,
    size: String,
    edges: Edges,
    shown: (Option<RunId>, Option<Grid>),
}

impl WorldPanel {
    pub fn new(keyframe_mib: u32) -> Self {
        Self {
            keyframe_mib,
            engine: EngineChoice::Auto,
            soup: SoupForm::default(),
            size: String::new(),
            edges: Edges::Wrap,
            shown: (None, None),
        }
    }

    /// Shows in the fields whatever has changed in the world.
    pub fn follow(&mut self, status: &Status) {
        let (run, grid) = std::mem::replace(&mut self.shown, (Some(status.run), Some(status.storage.extent)));
        if let Some(soup) = status.origin.soup.filter(|&soup| run != Some(status.run) && soup != Soup::EMPTY) {
            self.soup.show(soup, &status.origin.soup_shape);
        }
        if grid != Some(status.storage.extent) {
            self.size = status.storage.extent.size.to_string();
            self.edges = status.storage.extent.edges;
        }
    }

    /// A soup as the form has it, with a new seed, on the present grid.
    pub fn new_soup(&self, status: &Status) -> Result<Change> {
        let soup = Soup { seed: Soup::random_seed(), density: self.soup.density() };
        self.soup_on(status.grid, soup, status)
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        section(ui, "Soup");
        let is_entered = self.soup.ui(ui, actions);
        section(ui, "Grid");
        ui.horizontal(|ui| {
            for (side, name) in PRESETS {
                ui.selectable_value(&mut self.size, format!("{side}x{side}"), name);
            }
        });
        field(ui, "Size", &mut self.size);
        edges_form(ui, &mut self.edges);
        match self.size.parse::<GridSize>() {
            Ok(size) => self.buttons(ui, Grid { size, edges: self.edges }, is_entered, status, actions),
            Err(error) => problem(ui, &error),
        }
        if status.grid.is_open() {
            self.engines(ui, status);
        }
        self.rewinding(ui, status, actions);
    }

    fn engines(&mut self, ui: &mut Ui, status: &Status) {
        section(ui, "Engine");
        choices(
            ui,
            "Use",
            &mut self.engine,
            &[(EngineChoice::Auto, "Auto"), (EngineChoice::Gpu, "GPU"), (EngineChoice::HashLife, "HashLife")],
        );
        aside(
            ui,
            match status.storage.engine {
                EngineKind::Gpu => "On the GPU, which is best for chaos.".to_owned(),
                EngineKind::HashLife => {
                    format!(
                        "On HashLife, which is best for order. It is using {}.",
                        byte_size(status.storage.memo_bytes)
                    )
                }
            },
        );
    }

    fn soup_on(&self, grid: Grid, soup: Soup, status: &Status) -> Result<Change> {
        let shape = self.soup.shape()?;
        grid.check_rule(status.rule)?;
        shape.on(grid, soup)?;
        Ok(Change::Soup { grid, rule: status.rule, soup, shape })
    }

    fn buttons(&self, ui: &mut Ui, grid: Grid, is_entered: bool, status: &Status, actions: &mut Actions) {
        let memory = byte_size(memory_needed(grid.size, status.rule));
        aside(ui, format!("{} cells, in {memory} of GPU memory", short(grid.size.cells() as f64)));
        let change = self.soup.soup().and_then(|soup| self.soup_on(grid, soup, status));
        let change = change.inspect_err(|error| problem(ui, error)).ok();
        ui.horizontal(|ui| {
            let seed = egui::Button::new("Seed this grid").fill(ui.visuals().selection.bg_fill);
            let is_clicked =
                ui.add_enabled(change.is_some(), seed).on_hover_text("Start a new soup, as set above").clicked();
            if let Some(change) = change.filter(|_| is_clicked || is_entered) {
                actions.ask(change);
            }
            let resized = ui
                .add_enabled(grid != status.storage.extent, egui::Button::new("Keep the cells"))
                .on_hover_text("Move the present cells to this grid");
            if resized.clicked() {
                actions.ask(Change::SetGrid(grid));
            }
            actions.button(ui, "Clear", Action::ClearGrid);
        });
    }

    fn rewinding(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        section(ui, "Rewinding");
        ui.horizontal(|ui| {
            let label = caption(ui, "Budget");
            ui.add(egui::DragValue::new(&mut self.keyframe_mib).speed(16).suffix(" MiB").update_while_editing(false))
                .labelled_by(label.id);
        });
        actions.button(ui, "Make this generation 0", Action::Restart);
        let (count, bytes) = status.storage.keyframe_usage;
        aside(
            ui,
            format!("{} in {}. Seeks replay from the nearest.", counted(count as u64, "keyframe"), byte_size(bytes)),
        );
    }
}
