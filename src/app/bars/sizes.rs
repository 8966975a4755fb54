//! The menu of grids: a ladder of sizes, up to the largest that this GPU holds.

use std::sync::Arc;

use egui::Ui;

use crate::app::commands::{Action, Actions, Section, SoupAction};
use crate::app::widgets::{POLLING_INTERVAL, menu_item, small_note};
use crate::engine::{largest_side_granted, largest_side_within, memory_needed};
use crate::gpu::Gpu;
use crate::life::{Grid, GridSize, Rule};
use crate::runner::Status;
use crate::support::{Background, byte_size, grouped};

const SIDES: [u32; 7] = [256, 1024, 4096, 16_384, 65_536, 262_144, 1_048_576];

/// The menu. Each time that it is opened, another thread looks for the largest size that fits.
#[derive(Default)]
pub(super) struct SizeMenu {
    search: Option<Background<Option<u32>>>,
    largest: Option<u32>,
    is_open: bool,
}

impl SizeMenu {
    pub fn note_closed(&mut self) {
        self.is_open = false;
    }

    /// `spare_bytes` of the GPU's memory are in use now, but would be freed for a new soup.
    pub fn ui(&mut self, ui: &mut Ui, status: &Status, gpu: &Arc<Gpu>, spare_bytes: u64, actions: &mut Actions) {
        let rule = status.rule;
        if !std::mem::replace(&mut self.is_open, true) && self.search.is_none() {
            let gpu = gpu.clone();
            self.search = Some(Background::start(move || largest_side(&gpu, rule, spare_bytes)));
        }
        if let Some(search) = self.search.take_if(|search| search.is_finished()) {
            self.largest = Some(search.result().unwrap_or(SIDES[0]));
        }
        if self.search.is_some() {
            ui.ctx().request_repaint_after_secs(POLLING_INTERVAL);
        }
        egui::Frame::new()
            .inner_margin(6)
            .show(ui, |ui| small_note(ui, format!("A new soup on a torus, on {}", gpu.info.name)));
        let Some(largest) = self.largest else {
            ui.spinner();
            return;
        };
        for side in SIDES.into_iter().filter(|&side| side < largest).chain([largest]).rev() {
            let grid = Grid::torus(GridSize::new(side.into(), side.into()).expect("it fits a texture"));
            let name = format!("{}²{}", grouped(side), if side == largest { ", the largest" } else { "" });
            let note = format!("{} cells, {}", in_words(grid.size.cells()), byte_size(memory_needed(grid.size, rule)));
            if menu_item(ui, &name, &note, grid == status.grid).clicked() {
                actions.push(Action::Soup(SoupAction::OnGrid(grid)));
            }
        }
        ui.separator();
        if menu_item(ui, "Another size, or other edges…", "", false).clicked() {
            actions.push(Action::Show(Section::Grid));
        }
    }
}

fn largest_side(gpu: &Gpu, rule: Rule, spare_bytes: u64) -> Option<u32> {
    // The pictures need room too, and a GPU that shares the host's memory must leave that some.
    let percent = if gpu.info.device_type == wgpu::DeviceType::DiscreteGpu { 90 } else { 50 };
    let within = |bytes: u64| largest_side_within(gpu, rule, bytes / 100 * percent);
    let free = gpu.memory.free();
    // Drivers also cap single allocations, which only trying tells.
    let capped = within(free).and_then(|side| largest_side_granted(gpu, rule, side).filter(|&granted| granted < side));
    capped.or_else(|| within(free.saturating_add(spare_bytes)))
}

fn in_words(number: u64) -> String {
    let units = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];
    match units.into_iter().find(|&(unit, _)| number as f64 >= unit).map(|(unit, name)| (number as f64 / unit, name)) {
        Some((amount, name)) => format!("{amount:.*} {name}", usize::from(amount < 10.0)),
        None => grouped(number),
    }
}
