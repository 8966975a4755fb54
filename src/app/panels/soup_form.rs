//! The shape, the density and the seed of the next soup. A change to one of them seeds it.

use std::mem::discriminant;
use std::sync::Arc;

use anyhow::{Context, Result};
use egui::{Color32, ColorImage, TextureHandle, Ui, vec2};

use crate::app::commands::{Action, Actions, FileAction, FilePurpose, SoupAction, TabId};
use crate::app::widgets::{RADIUS, ValueField, caption, colours, symmetry_menu};
use crate::life::{Density, GreyPicture, Grid, GridSize, Rule, Soup, SoupShape, Terrain};
use crate::runner::{RunId, Status};
use crate::support::quoted;
use crate::world::Change;

const PREVIEW_SIDE: u32 = 48;

pub(crate) struct SoupForm {
    pub shape: SoupShape,
    pub soup: Soup,
    /// The last picture that was chosen.
    picture: Option<Arc<GreyPicture>>,
    seed: ValueField,
    patch: ValueField,
    /// The run that the form was filled in from.
    shown: Option<(TabId, RunId)>,
    previews: Vec<(SoupShape, TextureHandle)>,
}

impl Default for SoupForm {
    fn default() -> Self {
        Self {
            shape: SoupShape::PLAIN,
            soup: Soup { seed: Soup::random_seed(), density: Density::DEFAULT },
            picture: None,
            seed: ValueField::default(),
            patch: ValueField::default(),
            shown: None,
            previews: Vec::new(),
        }
    }
}

impl SoupForm {
    /// Once a frame: fills the form in from a soup that has come into view.
    pub fn follow(&mut self, tab: TabId, status: &Status) {
        // While a slider is dragged, the form is ahead of the world.
        if status.backlog.is_empty
            && self.shown.replace((tab, status.run)) != self.shown
            && let Some(soup) = status.origin.soup.filter(|&soup| soup != Soup::EMPTY)
        {
            self.soup = soup;
            self.shape = status.origin.soup_shape.clone();
        }
    }

    pub fn change(&self, grid: Grid, rule: Rule) -> Result<Change> {
        grid.check_rule(rule)?;
        self.shape.on(grid, self.soup)?;
        Ok(Change::Soup { grid, rule, soup: self.soup, shape: self.shape.clone() })
    }

    pub fn set_picture(&mut self, picture: Arc<GreyPicture>) {
        self.picture = Some(picture.clone());
        self.choose(Terrain::Picture(picture));
    }

    fn choose(&mut self, terrain: Terrain) {
        self.soup.density = terrain.usual_density();
        self.shape.terrain = terrain;
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let before = (self.shape.clone(), self.soup);
        ui.horizontal(|ui| self.terrains(ui, actions));
        if let Terrain::Patch(size) = &mut self.shape.terrain {
            ui.horizontal(|ui| {
                caption(ui, "Patch");
                let read = |text: &str| {
                    let size: GridSize = text.parse()?;
                    SoupShape { terrain: Terrain::Patch(size), ..before.0.clone() }
                        .on(status.grid, before.1)
                        .map(|_| size)
                };
                *size =
                    self.patch.ui(ui, "Patch size", (&size.to_string(), ui.available_width()), read).1.unwrap_or(*size);
            });
        }
        ui.horizontal(|ui| {
            caption(ui, "Symmetry");
            symmetry_menu(ui, &mut self.shape.symmetry, ui.available_width());
        });
        ui.horizontal(|ui| {
            caption(ui, "Seed");
            let read = |text: &str| {
                text.trim()
                    .parse()
                    .ok()
                    .with_context(|| format!("{} is not a seed; write a whole number", quoted(text)))
            };
            let (field, seed) = self.seed.ui(ui, "Seed", (&self.soup.seed.to_string(), ui.available_width()), read);
            field.on_hover_text("The same seed always gives the same soup");
            self.soup.seed = seed.unwrap_or(self.soup.seed);
        });
        if (&self.shape, self.soup) != (&before.0, before.1) {
            actions.push(Action::Soup(SoupAction::AsSet));
        }
    }

    fn terrains(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let patch = Terrain::Patch(GridSize::new(16, 16).expect("it is a size"));
        let terrains = [Terrain::Uniform, Terrain::Islands, Terrain::Ramp, patch].map(Some).into_iter();
        let terrains = terrains.chain([self.picture.clone().map(Terrain::Picture)]);
        let side = ((ui.available_width() - 4.0 * ui.spacing().item_spacing.x) / 5.0).floor().min(72.0);
        for (name, terrain) in ["Uniform", "Islands", "Ramp", "Patch", "Picture"].into_iter().zip(terrains) {
            let is_chosen = terrain.as_ref().is_some_and(|own| discriminant(own) == discriminant(&self.shape.terrain));
            if self.tile(ui, name, terrain.as_ref(), (side, is_chosen)).clicked() {
                match terrain {
                    // A second click on the picture changes it.
                    Some(terrain) if !(is_chosen && matches!(terrain, Terrain::Picture(_))) => self.choose(terrain),
                    _ => actions.push(Action::File(FileAction::Choose(FilePurpose::SoupPicture))),
                }
            }
        }
    }

    fn tile(
        &mut self,
        ui: &mut Ui,
        name: &str,
        terrain: Option<&Terrain>,
        (side, is_chosen): (f32, bool),
    ) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + 18.0), egui::Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, name));
        let frame = egui::Rect::from_min_size(rect.min, vec2(side, side));
        let font = egui::TextStyle::Small.resolve(ui.style());
        let colours = colours(ui.ctx());
        let colour = if is_chosen { colours.accent } else { colours.weak };
        ui.painter().rect_filled(frame, RADIUS, colours.sunken);
        match terrain.and_then(|terrain| self.preview(ui, terrain.clone())) {
            Some(texture) => {
                egui::Image::new((texture, frame.size())).tint(colour).corner_radius(RADIUS).paint_at(ui, frame)
            }
            None => _ = ui.painter().text(frame.center(), egui::Align2::CENTER_CENTER, "PNG…", font.clone(), colour),
        }
        if is_chosen || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(frame, RADIUS, (1.5, colour), egui::StrokeKind::Inside);
        }
        ui.painter().text(rect.center_bottom(), egui::Align2::CENTER_BOTTOM, name, font, colour);
        response
    }

    /// A tiny soup of that shape, with the chosen symmetry.
    fn preview(&mut self, ui: &Ui, terrain: Terrain) -> Option<egui::TextureId> {
        let shape = SoupShape { terrain, symmetry: self.shape.symmetry };
        if !self.previews.iter().any(|(shown, _)| *shown == shape) {
            self.previews.retain(|(shown, _)| discriminant(&shown.terrain) != discriminant(&shape.terrain));
            // An even soup is shown cell by cell, and any other by its density from afar.
            let is_even = matches!(shape.terrain, Terrain::Uniform | Terrain::Patch(_));
            let cells = if is_even { 1 } else { 16 };
            let grid = Grid::torus(GridSize::new((cells * PREVIEW_SIDE).into(), (cells * PREVIEW_SIDE).into()).ok()?);
            let shaped = shape.on(grid, Soup { seed: 1, density: Density::nearest(0.5) }).ok()?;
            let pixels = (0..PREVIEW_SIDE * PREVIEW_SIDE).map(|at| {
                let cell = grid.rect().corner().offset(at % PREVIEW_SIDE * cells, at / PREVIEW_SIDE * cells);
                let level = shaped.level(shaped.source(cell)) as f32 / 256.0;
                Color32::WHITE.gamma_multiply(if is_even { f32::from(shaped.is_live(cell)) } else { level.sqrt() })
            });
            let image = ColorImage::new([PREVIEW_SIDE as usize; 2], pixels.collect());
            self.previews.push((shape.clone(), ui.ctx().load_texture("soup", image, egui::TextureOptions::NEAREST)));
        }
        self.previews.iter().find(|(shown, _)| *shown == shape).map(|(_, texture)| texture.id())
    }
}
