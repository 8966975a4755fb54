//! The panels, of which one at a time is open at the side.

mod export;
mod file;
mod frames;
mod keys;
mod library;
mod measure;
mod rule;
mod view;
mod world;

use egui::{Align2, Context};

use super::icons::Icon;
use super::{Overlay, style};
use crate::life::Generation;
use crate::runner::Status;

const WIDTH: f32 = 296.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    World,
    Rule,
    Library,
    File,
    View,
    Measure,
    Frames,
    Keys,
}

impl Panel {
    pub const ALL: [Self; 8] =
        [Self::World, Self::Rule, Self::Library, Self::File, Self::View, Self::Measure, Self::Frames, Self::Keys];

    pub fn name(self) -> &'static str {
        match self {
            Self::World => "World",
            Self::Rule => "Rule",
            Self::Library => "Library",
            Self::File => "File",
            Self::View => "View",
            Self::Measure => "Measure",
            Self::Frames => "FPS",
            Self::Keys => "Keys",
        }
    }
}

/// What has been typed or chosen but not yet applied.
pub(super) struct Forms {
    pub step_by: u64,
    pub go_to: Generation,
    /// Where the scrubber is being held, which the world may not have reached.
    pub scrubbed: Option<Generation>,
    pub world: world::Form,
    pub rule: rule::Form,
    pub library: library::Form,
    pub export: export::Form,
    pub measure: measure::Form,
    pub frames: frames::Form,
}

impl Default for Forms {
    fn default() -> Self {
        let (world, rule, library, export, measure, frames) = Default::default();
        Self { step_by: 100, go_to: 0, scrubbed: None, world, rule, library, export, measure, frames }
    }
}

impl Forms {
    /// Shows in the fields whatever has changed in the world.
    pub fn follow(&mut self, status: &Status) {
        self.world.follow(status);
        self.rule.follow(status);
    }
}

impl Overlay {
    /// Returns the right edge of the room that is left.
    pub(super) fn side_panel(&mut self, context: &Context, status: &Status, room: egui::Rect) -> f32 {
        let Some(panel) = self.panel else { return room.right() };
        let bar = style::bar(context, panel.name(), Align2::RIGHT_TOP, room.right_top(), |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(room.height() - style::BAR_MARGINS.y);
            ui.horizontal(|ui| {
                ui.heading(panel.name());
                let close = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    Icon::Close.button(ui, "Close the panel", false)
                });
                self.panel.take_if(|_| close.inner.on_hover_text("Close (Esc)").clicked());
            });
            egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| match panel {
                Panel::World => self.world_panel(ui, status),
                Panel::Rule => self.rule_panel(ui, status),
                Panel::Library => self.library_panel(ui),
                Panel::File => self.file_panel(ui, status),
                Panel::View => self.view_panel(ui, status),
                Panel::Measure => self.measure_panel(ui, status),
                Panel::Frames => self.frames_panel(ui, status),
                Panel::Keys => keys::show(ui),
            });
        });
        bar.left() - style::GAP
    }
}
