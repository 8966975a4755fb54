//! What the world is: its rule, its grid and the density of its soup; and a line on what is going on in it.

use std::sync::Arc;

use anyhow::{Context, ensure};
use egui::{Align, Layout, Ui};

use super::sizes::SizeMenu;
use crate::app::commands::{Action, Actions, Control, Section, SoupAction};
use crate::app::pane::state_label;
use crate::app::widgets::{ValueField, dropdown, menu, menu_item, primary_button, readout, slider};
use crate::gpu::Gpu;
use crate::life::{Density, Edges, Grid, PRESETS, Point, Rule};
use crate::runner::Status;
use crate::support::{grouped, printable, quoted, short};

/// A soup of more cells is seeded only when the slider is let go of.
const QUICKLY_SEEDED: u64 = 1 << 32;
const QUICKLY_SEEDED_IN_SOFTWARE: u64 = 1 << 24;

#[derive(Default)]
pub(crate) struct WorldBar {
    sizes: SizeMenu,
    opens_sizes: bool,
    percent: ValueField,
    /// Counts the drags of the slider, so that each is one step of undo.
    drags: u64,
    /// The slider's value while it is being dragged.
    dragged: Option<f64>,
    /// The world's rule with its name, which is slow to find.
    named_rule: Option<(Rule, String)>,
}

/// What the bar shows besides the status.
pub(crate) struct WorldFacts<'a> {
    pub gpu: &'a Arc<Gpu>,
    /// The GPU's memory that is in use, but would make way for a new soup.
    pub spare_bytes: u64,
    pub density: Density,
    pub hovered: Option<Point>,
}

impl WorldBar {
    pub fn focus(&mut self, control: Control) {
        self.percent.wants_focus |= control == Control::Density;
        self.opens_sizes |= control == Control::Sizes;
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, facts: &WorldFacts, actions: &mut Actions) {
        let width = ui.available_width();
        let is_wide = width > 1000.0;
        let is_narrow = width < 700.0;
        self.rule_menu(ui, status.rule, if is_narrow { 70.0 } else { 110.0 }, actions);
        let grid = dropdown(ui, "Grid", &grid_name(status.grid), if is_narrow { 110.0 } else { 142.0 });
        if std::mem::take(&mut self.opens_sizes) {
            egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&grid));
        }
        let popup = egui::Popup::menu(&grid).align(egui::RectAlign::TOP_START);
        if !menu(popup, 380.0, |ui| self.sizes.ui(ui, status, facts.gpu, facts.spare_bytes, actions)) {
            self.sizes.note_closed();
        }
        if !is_narrow {
            ui.weak("Density");
        }
        ui.spacing_mut().slider_width = if is_wide { 160.0 } else { 100.0 };
        self.density(ui, status, facts, actions);
        actions.wire(primary_button(ui, "New soup"), Action::Soup(SoupAction::NewSoup));

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let cell = facts.hovered.map(|cell| status.storage.extent.locate(cell).unwrap_or(cell));
            let state = status.measured.pointed_at.map(|(_, state)| format!(" ({})", state_label(status.rule, state)));
            let place = cell.map(|cell| format!("{},{}{}", cell.x, cell.y, state.unwrap_or_default()));
            let pace = pace(status);
            if is_wide {
                readout(ui, "Cell", &place.unwrap_or("–".to_owned()), 190.0);
                readout(ui, pace.0, &pace.1, 215.0);
            } else if !is_narrow {
                let (name, value) = place.map_or(pace, |place| ("Cell", place));
                readout(ui, name, &value, ui.available_width().min(160.0));
            }
        });
    }

    fn rule_menu(&mut self, ui: &mut Ui, rule: Rule, width: f32, actions: &mut Actions) {
        self.named_rule.take_if(|(named, _)| *named != rule);
        let name = || (rule, printable(&rule.name().map_or_else(|| rule.to_string(), str::to_owned)));
        let (_, name) = self.named_rule.get_or_insert_with(name);
        let button = dropdown(ui, "Rule", name, width);
        menu(egui::Popup::menu(&button).align(egui::RectAlign::TOP_START), 300.0, |ui| {
            if menu_item(ui, "Type or adjust a rule…", "", false).clicked() {
                actions.push(Action::Show(Section::Rule));
            }
            actions.menu_items(ui, [Action::RandomRule]);
            ui.separator();
            for (index, preset) in PRESETS.iter().enumerate() {
                if menu_item(ui, preset.name, preset.notation, preset.name == name).clicked() {
                    actions.push(Action::Soup(SoupAction::Preset(index)));
                }
            }
        });
    }

    fn density(&mut self, ui: &mut Ui, status: &Status, facts: &WorldFacts, actions: &mut Actions) {
        let mut percent = self.dragged.unwrap_or(facts.density.fraction() * 100.0);
        let rail = egui::Slider::new(&mut percent, 0.0..=100.0).show_value(false).clamping(egui::SliderClamping::Edits);
        let slider = slider(ui, rail.smart_aim(false)).accessible_name("Density");
        let is_held = slider.is_pointer_button_down_on();
        let was_held = self.dragged.is_some();
        if slider.changed() {
            percent = percent.round();
        }
        self.drags += u64::from(!was_held);
        self.dragged = is_held.then_some(percent);
        let is_quick = status.grid.size.cells()
            <= if facts.gpu.is_software() { QUICKLY_SEEDED_IN_SOFTWARE } else { QUICKLY_SEEDED };
        let is_settled = !is_held && (was_held || slider.changed());

        let shown = format!("{}%", (percent * 1000.0).round() / 1000.0);
        let (_, typed) = self.percent.ui(ui, "Density in percent", (&shown, 54.0), |text| {
            let number = text.trim().trim_end_matches('%').trim().parse().ok();
            let percent: f64 = number.with_context(|| format!("{} is not a number", quoted(text)))?;
            ensure!((0.0..=100.0).contains(&percent), "a density goes from 0 to 100%");
            Ok(percent)
        });
        let wanted = typed.or((is_settled || (is_held && is_quick)).then_some(percent));
        if let Some(density) =
            wanted.map(|percent| Density::nearest(percent / 100.0)).filter(|&new| new != facts.density)
        {
            actions.push(Action::Soup(SoupAction::WithDensity { density, drag: self.drags }));
        }
    }
}

fn grid_name(grid: Grid) -> String {
    let [width, height] = grid.size.sides().map(grouped);
    match grid.edges {
        Edges::Open => "Open plane".to_owned(),
        edges if width == height && !grid.can_grow() => format!("{width}² {}", edges.surface()),
        _ => grid.to_string(),
    }
}

/// The readout of how the run is going, as a name and a value: its fate, or else its speed.
fn pace(status: &Status) -> (&'static str, String) {
    let rate = status.pace.generations_per_second;
    // An empty tab has not died out.
    match status.measured.fate.filter(|_| status.time.timeline.end > status.time.start) {
        Some(fate) => ("Settled", fate.to_string()),
        None if status.pace.is_running => {
            ("Gen/s", if rate < 1e7 { grouped(rate.round() as u64) } else { short(rate) })
        }
        None => ("", String::new()),
    }
}
