//! Saving the view as a picture, an animation or a video.

use std::path::Path;

use anyhow::Result;
use egui::Ui;

use crate::app::overlay::action::Action;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::widgets::{GenerationField, caption, problem, section};
use crate::app::overlay::wiring::Actions;
use crate::export::{CameraWork, Export, Frames, Subject};
use crate::life::Rect;
use crate::runner::{FileRequest, Request, Status};
use crate::view::{Camera, Resolution, Scene};

pub(crate) struct ExportForm {
    /// Empty for the window's own.
    resolution: String,
    /// Empty for the generation that is on show.
    first: GenerationField,
    count: u64,
    every: u64,
    per_second: u32,
    /// How many times closer the last frame is than the first.
    zoom_factor: f64,
    follows: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            resolution: String::new(),
            first: GenerationField::new(""),
            count: 60,
            every: 1,
            per_second: 25,
            zoom_factor: 1.0,
            follows: false,
        }
    }
}

impl ExportForm {
    /// All that the window shows, at the resolution that was asked for.
    pub fn request(
        &self,
        path: &Path,
        purpose: Purpose,
        scene: Scene,
        selection: Option<Rect>,
        status: &Status,
    ) -> Result<Request> {
        let mut export = self.export(path, purpose, scene.resolution, status)?;
        if purpose != Purpose::Picture {
            let follows = self
                .follows
                .then(|| selection.or(status.measured.followed).map_or(Subject::Everything, Subject::Within));
            export.camera_work =
                CameraWork { zoom_factor: (self.zoom_factor != 1.0).then_some(self.zoom_factor), follows };
        }
        let scale = [0, 1].map(|axis| export.resolution().pixels()[axis] / scene.resolution.pixels()[axis]);
        let camera = Camera { zoom: scene.camera.zoom * scale[0].min(scale[1]), ..scene.camera };
        Ok(Request::File(FileRequest::Export(Box::new(export), Scene { camera, ..scene })))
    }

    fn export(&self, path: &Path, purpose: Purpose, window: Resolution, status: &Status) -> Result<Export> {
        let resolution = if self.resolution.trim().is_empty() { window } else { self.resolution.parse()? };
        let mut frames = Frames::one(status.generation());
        if purpose != Purpose::Picture {
            let first = if self.first.is_empty() { frames.first } else { self.first.value()? };
            frames = Frames {
                first,
                last: first.saturating_add((self.count - 1) * self.every),
                every: self.every,
                per_second: self.per_second,
            };
        }
        Export::new(path, resolution, frames)
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        section(ui, "Share the view");
        let pixels = (ui.ctx().content_rect().size() * ui.pixels_per_point()).round();
        let window = Resolution([pixels.x as u32, pixels.y as u32]);
        ui.horizontal(|ui| {
            let label = caption(ui, "Pixels");
            ui.add(egui::TextEdit::singleline(&mut self.resolution).hint_text(window.to_string()).desired_width(110.0))
                .labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            let label = caption(ui, "Frames");
            ui.add(egui::DragValue::new(&mut self.count).range(2..=10_000)).labelled_by(label.id);
            let label = ui.label("every");
            ui.add(egui::DragValue::new(&mut self.every).range(1..=1_000_000))
                .labelled_by(label.id)
                .on_hover_text("Generations between frames");
            ui.add(egui::DragValue::new(&mut self.per_second).range(1..=120).suffix(" fps"))
                .accessible_name("Frames a second");
        });
        ui.horizontal(|ui| {
            let label = caption(ui, "From");
            self.first.ui(ui, "now").labelled_by(label.id).on_hover_text("The first frame's generation");
        });
        ui.horizontal(|ui| {
            let label = caption(ui, "Zoom by");
            ui.add(egui::DragValue::new(&mut self.zoom_factor).range(1e-9..=1e9).speed(0.05).prefix("×"))
                .labelled_by(label.id)
                .on_hover_text("From the first frame to the last");
            ui.checkbox(&mut self.follows, "Follow")
                .on_hover_text("The selection or the followed ship, or else the whole pattern");
        });
        let mut first_problem = None;
        ui.horizontal(|ui| {
            for (text, purpose) in
                [("Picture…", Purpose::Picture), ("Animation…", Purpose::Animation), ("Video…", Purpose::Video)]
            {
                let checked =
                    self.export(Path::new(purpose.suggested_name().unwrap_or_default()), purpose, window, status);
                let button = ui.add_enabled(checked.is_ok(), egui::Button::new(text)).on_hover_text(purpose.title());
                actions.wire(button, Action::ChooseFile(purpose));
                first_problem = first_problem.take().or(checked.err());
            }
        });
        if let Some(error) = first_problem {
            problem(ui, &error);
        }
    }
}
