//! Saving a picture, a GIF or a video of the view or of one thing in it, with a preview.

use std::path::Path;

use anyhow::Result;
use egui::{ColorImage, TextureHandle, Ui, vec2};

use crate::analysis::Sighting;
use crate::app::commands::{Action, Actions, FileAction, FilePurpose};
use crate::app::tab::WorldTab;
use crate::app::widgets::{
    RADIUS, caption, choices, colours, error_label, optional_field, parse_generation, primary_button, small_note,
};
use crate::export::{CameraMotion, Export, Frames, LEAD_IN, Subject};
use crate::life::Rect;
use crate::runner::{FileRequest, Query, Request};
use crate::support::counted;
use crate::view::{Camera, Image, Look, Resolution, Scene};

/// A part of the world is drawn about this many pixels wide, unless a size is given.
const USUAL_SIDE: f64 = 640.0;
const LARGEST_CELL: f64 = 16.0;
const LONGEST_LOOP: usize = 1000;

/// All of an export but its file.
#[derive(Clone, PartialEq)]
struct Plan {
    scene: Scene,
    frames: Frames,
    camera_motion: CameraMotion,
}

impl Plan {
    fn export(&self, path: &Path) -> Result<Box<Export>> {
        let mut export = Export::new(path, self.scene.resolution, self.frames)?;
        export.camera_motion = self.camera_motion.clone();
        Ok(Box::new(export))
    }
}

/// What can be drawn in place of the view: the selection, an identified object or the whole pattern.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    name: &'static str,
    rect: Rect,
    /// Whether the user chose its bounds.
    is_exact: bool,
}

impl Part {
    fn of(tab: &WorldTab) -> Option<Self> {
        let status = &tab.status;
        let view = tab.navigator.cells_in_view();
        let object = tab.explorer.sighting.as_ref().map(|sighting| sighting.bounds_at(status.time.timeline.now));
        let bounds = status.measured.present_count.and_then(|count| count.bounds);
        let pattern = bounds.filter(|&bounds| view.contains(bounds));
        let parts = [("Selection", tab.editor.selection, true), ("Object", object, false), ("Pattern", pattern, false)];
        parts.into_iter().find_map(|(name, rect, is_exact)| Some(Self { name, rect: rect?, is_exact }))
    }
}

pub(crate) struct ExportDialog {
    purpose: FilePurpose,
    part: Option<Part>,
    /// Whether the part is drawn, if there is one.
    prefers_the_part: bool,
    /// What the part has been found to be.
    sighting: Option<Box<Sighting>>,
    is_one_period: bool,
    /// The size in pixels as typed. If it is empty, one is chosen.
    resolution: String,
    /// The first generation as typed. If it is empty, that is the present one.
    first: String,
    count: u64,
    every: u64,
    per_second: u32,
    /// How many times closer the last frame is than the first.
    zoom_factor: f64,
    follows: bool,
    /// The last plan that a preview was asked for.
    plan: Option<Plan>,
    images: Vec<Image>,
    textures: Vec<TextureHandle>,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            purpose: FilePurpose::Picture,
            part: None,
            prefers_the_part: true,
            sighting: None,
            is_one_period: true,
            resolution: String::new(),
            first: String::new(),
            count: 60,
            every: 1,
            per_second: 15,
            zoom_factor: 1.0,
            follows: false,
            plan: None,
            images: Vec::new(),
            textures: Vec::new(),
        }
    }
}

impl ExportDialog {
    pub(super) fn begin(&mut self) {
        self.part = None;
        self.prefers_the_part = true;
        self.plan = None;
        self.textures = Vec::new();
    }

    /// The part is looked for in every frame, because the world stops, and is counted, a moment after the dialog opens.
    fn update_part(&mut self, tab: &WorldTab, actions: &mut Actions) {
        let part = Part::of(tab);
        if part == self.part {
            return;
        }
        self.part = part;
        self.sighting = None;
        match part {
            Some(Part { name: "Object", .. }) => self.sighting.clone_from(&tab.explorer.sighting),
            Some(part) => actions.ask(Request::Query(Query::Measure(part.rect))),
            None => {}
        }
    }

    pub fn set_sighting(&mut self, sighting: Option<Box<Sighting>>) {
        self.sighting = sighting;
    }

    pub fn set_preview(&mut self, images: Vec<Image>) {
        self.images = images;
    }

    /// The request that saves what the dialog showed last.
    pub fn request(&self, path: &Path) -> Result<Request> {
        let plan = self.plan.as_ref().ok_or_else(|| anyhow::anyhow!("nothing has been chosen to export"))?;
        Ok(Request::File(FileRequest::Export(plan.export(path)?, plan.scene.into())))
    }

    fn drawn_part(&self) -> Option<Part> {
        self.part.filter(|_| self.prefers_the_part)
    }

    fn period(&self) -> Option<u64> {
        let period = self.drawn_part().and(self.sighting.as_ref())?.identity.period?;
        (2..=LONGEST_LOOP).contains(&period).then_some(period as u64)
    }

    fn plan(&self, tab: &WorldTab, look: Look) -> Result<Plan> {
        let typed =
            Some(self.resolution.trim()).filter(|text| !text.is_empty()).map(str::parse::<Resolution>).transpose()?;
        let view = tab.scene(look);
        let part = self.drawn_part();
        let identity = self.sighting.as_ref().map(|sighting| &sighting.identity).filter(|_| part.is_some());
        let scene = match part {
            Some(Part { rect, is_exact, .. }) => {
                // An oscillator's other phases may reach further, to either side.
                let beyond = identity.map_or(0, |found| {
                    (i64::from(found.size[0]) - rect.width).max(i64::from(found.size[1]) - rect.height)
                });
                let rect = if is_exact { rect } else { rect.padded(2 + beyond.max(0)) };
                let rect = look.lattice(tab.status.rule, tab.status.grid).room_for(rect);
                let zoom = (USUAL_SIDE / rect.longer_side() as f64).min(LARGEST_CELL);
                let zoom = if zoom >= 1.0 { zoom.floor() } else { zoom };
                let suiting = Resolution([rect.width, rect.height].map(|cells| (cells as f64 * zoom).ceil() as u32));
                let resolution = typed.unwrap_or(suiting);
                Scene::new(Camera::fitting(rect, resolution.pixels()), resolution, look)
            }
            None => {
                let resolution = typed.unwrap_or(view.resolution);
                let scale = [0, 1].map(|axis| resolution.pixels()[axis] / view.resolution.pixels()[axis]);
                Scene::new(Camera { zoom: view.camera.zoom * scale[0].min(scale[1]), ..view.camera }, resolution, look)
            }
        };

        let now = tab.status.generation();
        let mut plan = Plan { scene, frames: Frames::one(now), camera_motion: CameraMotion::default() };
        if self.purpose == FilePurpose::Picture {
            plan.scene.shows_trails = tab.status.pace.is_running;
        } else if let Some(period) = self.period().filter(|_| self.is_one_period) {
            // Some periods pass first, so that ages and trails are the same at both ends of the loop.
            let waited = LEAD_IN.next_multiple_of(period);
            let first = now.saturating_add(waited);
            let shift = identity.and_then(|found| found.shift).unwrap_or_default();
            plan.frames =
                Frames { first, last: first.saturating_add(period - 1), every: 1, per_second: self.per_second };
            let travelled = shift.map(|cells| f64::from(cells) * ((waited / period) as f64 + 0.5) * scene.camera.zoom);
            plan.scene.camera = scene.camera.panned(travelled);
        } else {
            let first = if self.first.trim().is_empty() {
                now
            } else {
                parse_generation(&self.first, tab.status.time.start, now)?
            };
            let last = first.saturating_add((self.count - 1) * self.every);
            plan.frames = Frames { first, last, every: self.every, per_second: self.per_second };
            let subject = part
                .map(|part| part.rect)
                .or(tab.status.measured.followed)
                .map_or(Subject::Everything, Subject::Within);
            let zoom_factor = (self.zoom_factor != 1.0).then_some(self.zoom_factor);
            plan.camera_motion =
                CameraMotion { zoom_factor, follows: self.follows.then_some(subject), ..CameraMotion::default() };
        }
        Ok(plan)
    }

    /// Shows the dialog, and returns whether it should close.
    pub(super) fn ui(&mut self, ui: &mut Ui, tab: &WorldTab, look: Look, actions: &mut Actions) -> bool {
        self.update_part(tab, actions);
        let side = (ui.available_width() - 330.0).min(ui.ctx().content_rect().height() - 130.0);
        let columns = ui.horizontal_top(|ui| {
            self.preview(ui, side.max(60.0));
            ui.add_space(6.0);
            ui.vertical(|ui| {
                self.form(ui);
                let name = Path::new(self.purpose.suggested_name().unwrap_or_default());
                let checked = self.plan(tab, look).and_then(|plan| Ok((plan.export(name)?, plan)));
                match &checked {
                    Ok((export, plan)) => self.describe(ui, export, plan, actions),
                    Err(error) => error_label(ui, error),
                }
                ui.horizontal(|ui| {
                    let is_saved = ui.add_enabled_ui(checked.is_ok(), |ui| primary_button(ui, "Save…")).inner.clicked();
                    if is_saved {
                        actions.push(Action::File(FileAction::Choose(self.purpose)));
                    }
                    ui.button("Cancel").clicked() || is_saved
                })
            })
        });
        columns.inner.inner.inner
    }

    /// Says what would be saved, and asks for its preview if that is new.
    fn describe(&mut self, ui: &mut Ui, export: &Export, plan: &Plan, actions: &mut Actions) {
        let frames = (plan.frames.last - plan.frames.first) / plan.frames.every + 1;
        small_note(ui, format!("{} pixels, {}", plan.scene.resolution, counted(frames, "frame")));
        if self.plan.replace(plan.clone()).as_ref() != Some(plan) {
            actions.ask(Request::Query(Query::Preview(Box::new(export.clone()), plan.scene.into())));
        }
    }

    fn form(&mut self, ui: &mut Ui) {
        let kinds = [(FilePurpose::Picture, "Picture"), (FilePurpose::Animation, "GIF"), (FilePurpose::Video, "Video")];
        choices(ui, "Save a", &mut self.purpose, &kinds);
        if let Some(part) = self.part {
            choices(ui, "Of the", &mut self.prefers_the_part, &[(true, part.name), (false, "View")]);
        }
        optional_field(ui, "Pixels", &mut self.resolution, "What suits, or as in 1920x1080");
        if self.purpose == FilePurpose::Picture {
            return;
        }
        ui.horizontal(|ui| {
            let label = caption(ui, "Plays at");
            ui.add(egui::DragValue::new(&mut self.per_second).range(1..=120).suffix(" frames a second"))
                .labelled_by(label.id);
        });
        if let Some(period) = self.period() {
            ui.checkbox(&mut self.is_one_period, format!("Loop one period of {period}"));
            if self.is_one_period {
                return;
            }
        }
        ui.horizontal(|ui| {
            let label = caption(ui, "Frames");
            ui.add(egui::DragValue::new(&mut self.count).range(2..=10_000)).labelled_by(label.id);
            let label = ui.weak("every");
            ui.add(egui::DragValue::new(&mut self.every).range(1..=1_000_000).suffix(" gen")).labelled_by(label.id);
        });
        optional_field(ui, "From", &mut self.first, "This generation");
        ui.horizontal(|ui| {
            let label = caption(ui, "Zoom by");
            let zoom = egui::DragValue::new(&mut self.zoom_factor).range(1e-9..=1e9).speed(0.05).prefix("×");
            ui.add(zoom).labelled_by(label.id).on_hover_text("From the first frame to the last");
            ui.checkbox(&mut self.follows, "Follow").on_hover_text("Keep it in the middle as it moves");
        });
    }

    fn preview(&mut self, ui: &mut Ui, side: f32) {
        if !self.images.is_empty() {
            let texture = |Image { size, rgb }| {
                let image = ColorImage::from_rgb(size.0.map(|side| side as usize), &rgb);
                ui.ctx().load_texture("export", image, egui::TextureOptions::LINEAR)
            };
            self.textures = self.images.drain(..).map(texture).collect();
        }
        let (frame, response) = ui.allocate_exact_size(vec2(side, side), egui::Sense::hover());
        let name = format!("Preview of {}", counted(self.textures.len() as u64, "frame"));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
        ui.painter().rect_filled(frame, RADIUS, colours(ui.ctx()).control);
        let number = (ui.input(|input| input.time) * f64::from(self.per_second)) as usize;
        let Some(texture) = self.textures.get(number % self.textures.len().max(1)) else { return };
        let size = texture.resolution_vec2() * ((side - 16.0) / texture.resolution_vec2().max_elem()).min(1.0);
        egui::Image::new((texture.id(), size)).paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
        if self.textures.len() > 1 {
            ui.ctx().request_repaint_after_secs(1.0 / self.per_second as f32);
        }
    }
}
