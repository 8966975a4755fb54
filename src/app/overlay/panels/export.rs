//! Saving the view as a picture or an animation.

use std::path::Path;

use anyhow::Result;
use egui::Ui;

use crate::app::overlay::{Order, Overlay, Purpose, style};
use crate::export::{Export, Frames};
use crate::runner::{Request, Status};
use crate::view::{Camera, Scene};

pub(in crate::app::overlay) struct Form {
    /// Empty for the window's own.
    resolution: String,
    /// `None` for the present generation.
    first: Option<u64>,
    count: u64,
    every: u64,
}

impl Default for Form {
    fn default() -> Self {
        Self { resolution: String::new(), first: None, count: 60, every: 1 }
    }
}

impl Form {
    /// All that the window shows, at the resolution that was asked for.
    pub fn request(&self, path: &Path, purpose: Purpose, scene: Scene, status: &Status) -> Result<Request> {
        let resolution = if self.resolution.trim().is_empty() { scene.resolution } else { self.resolution.parse()? };
        let mut frames = Frames::one(status.timeline.now);
        if purpose == Purpose::Animation {
            let first = self.first.unwrap_or(frames.first);
            frames = Frames {
                first,
                last: first.saturating_add((self.count - 1) * self.every),
                every: self.every,
                ..frames
            };
        }
        let scale = [0, 1].map(|axis| resolution.pixels()[axis] / scene.resolution.pixels()[axis]);
        let camera = Camera { zoom: scene.camera.zoom * scale[0].min(scale[1]), ..scene.camera };
        Ok(Request::Export(Box::new(Export::new(path, resolution, frames)?), Scene { camera, ..scene }))
    }
}

impl Overlay {
    pub(super) fn export_section(&mut self, ui: &mut Ui, status: &Status) {
        style::section(ui, "Share the view");
        let (scene, form) = (self.scene(), &mut self.forms.export);
        ui.horizontal(|ui| {
            let label = style::caption(ui, "Pixels");
            ui.add(
                egui::TextEdit::singleline(&mut form.resolution)
                    .hint_text(scene.resolution.to_string())
                    .desired_width(110.0),
            )
            .labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            let label = style::caption(ui, "Frames");
            ui.add(egui::DragValue::new(&mut form.count).range(2..=10_000)).labelled_by(label.id);
            let label = ui.label("every");
            ui.add(egui::DragValue::new(&mut form.every).range(1..=1_000_000))
                .labelled_by(label.id)
                .on_hover_text("Generations between frames");
            let (label, mut first) = (ui.label("from"), form.first.unwrap_or(status.timeline.now));
            if ui
                .add(egui::DragValue::new(&mut first))
                .labelled_by(label.id)
                .on_hover_text("The first frame's generation")
                .changed()
            {
                form.first = Some(first);
            }
        });
        let checked = [("Picture…", Purpose::Picture), ("Animation…", Purpose::Animation)].map(|(text, purpose)| {
            (
                text,
                purpose,
                form.request(Path::new(purpose.suggested_name().unwrap_or_default()), purpose, scene, status),
            )
        });
        ui.horizontal(|ui| {
            for (text, purpose, request) in &checked {
                if ui.add_enabled(request.is_ok(), egui::Button::new(*text)).on_hover_text(purpose.title()).clicked() {
                    self.orders.push(Order::Dialog(*purpose));
                }
            }
        });
        if let Some(error) = checked.iter().find_map(|(_, _, request)| request.as_ref().err()) {
            style::problem(ui, error);
        }
    }
}
