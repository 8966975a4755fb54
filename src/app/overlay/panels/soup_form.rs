//! The shape, the density and the seed of the next soup.

use std::sync::Arc;

use anyhow::{Context, Result};
use egui::{Color32, ColorImage, TextureHandle, Ui, vec2};

use crate::app::overlay::action::Action;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::style::accent;
use crate::app::overlay::widgets::{caption, field, was_entered};
use crate::app::overlay::wiring::Actions;
use crate::life::{Density, GreyPicture, Grid, GridSize, Soup, SoupShape, Symmetry, Terrain};
use crate::support::quoted;

const NAMES: [&str; 5] = ["Uniform", "Islands", "Ramp", "Patch", "Picture"];
const PATCH: usize = 3;
const PICTURE: usize = 4;
const PREVIEW_SIDE: u32 = 52;

pub(crate) struct SoupForm {
    /// An index of `NAMES`.
    chosen: usize,
    symmetry: Symmetry,
    patch: String,
    picture: Option<Arc<GreyPicture>>,
    percent: f64,
    seed: String,
    /// Whether the next soup has the seed in the field, and not a new one.
    keeps_seed: bool,
    previews: [Option<(SoupShape, TextureHandle)>; 5],
}

impl Default for SoupForm {
    fn default() -> Self {
        let (percent, seed) = (Density::DEFAULT.fraction() * 100.0, Soup::random_seed().to_string());
        Self {
            chosen: 0,
            symmetry: Symmetry::NONE,
            patch: "16x16".to_owned(),
            picture: None,
            percent,
            seed,
            keeps_seed: false,
            previews: Default::default(),
        }
    }
}

impl SoupForm {
    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }

    pub fn set_density(&mut self, density: Density) {
        self.percent = density.fraction() * 100.0;
    }

    pub fn shape(&self) -> Result<SoupShape> {
        Ok(SoupShape { terrain: self.terrain(self.chosen)?, symmetry: self.symmetry })
    }

    pub fn soup(&self) -> Result<Soup> {
        let typed = || {
            self.seed
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("{} is not a seed; write a whole number", quoted(&self.seed)))
        };
        Ok(Soup { seed: if self.keeps_seed { typed()? } else { Soup::random_seed() }, density: self.density() })
    }

    pub fn set_picture(&mut self, picture: Arc<GreyPicture>) {
        self.picture = Some(picture);
        self.choose(PICTURE);
    }

    /// Fills the form in from a soup that has been seeded.
    pub fn show(&mut self, soup: Soup, shape: &SoupShape) {
        self.percent = soup.density.fraction() * 100.0;
        self.seed = soup.seed.to_string();
        self.symmetry = shape.symmetry;
        self.chosen = match &shape.terrain {
            Terrain::Uniform => 0,
            Terrain::Islands => 1,
            Terrain::Ramp => 2,
            Terrain::Patch(size) => {
                self.patch = size.to_string();
                PATCH
            }
            Terrain::Picture(picture) => {
                self.picture = Some(picture.clone());
                PICTURE
            }
        };
    }

    /// Returns whether Enter was pressed in the seed's field.
    pub fn ui(&mut self, ui: &mut Ui, actions: &mut Actions) -> bool {
        ui.horizontal(|ui| {
            for index in 0..NAMES.len() {
                if self.tile(ui, index).clicked() {
                    // The picture is chosen on the first click, and changed on a second.
                    if index == PICTURE && (self.picture.is_none() || self.chosen == PICTURE) {
                        actions.push(Action::ChooseFile(Purpose::SoupPicture));
                    } else {
                        self.choose(index);
                    }
                }
            }
        });
        if self.chosen == PATCH {
            field(ui, "Patch size", &mut self.patch);
        }
        ui.horizontal(|ui| {
            let label = caption(ui, "Symmetry");
            let menu =
                egui::ComboBox::from_id_salt("symmetry").selected_text(self.symmetry.to_string()).show_ui(ui, |ui| {
                    for symmetry in Symmetry::ALL {
                        ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                    }
                });
            menu.response.labelled_by(label.id).on_hover_text("By Catagolue's names; C1 is none");
        });
        ui.horizontal(|ui| {
            let label = caption(ui, "Density");
            ui.spacing_mut().slider_width = 150.0;
            let slider = egui::Slider::new(&mut self.percent, 0.0..=100.0).suffix("%").min_decimals(0);
            ui.add(slider.clamping(egui::SliderClamping::Edits)).labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            let label = caption(ui, "Seed");
            let seed = ui
                .add(egui::TextEdit::singleline(&mut self.seed).desired_width(150.0).char_limit(40))
                .labelled_by(label.id);
            self.keeps_seed |= seed.changed() || was_entered(&seed);
            ui.checkbox(&mut self.keeps_seed, "Keep").on_hover_text("The same seed always gives the same soup");
            was_entered(&seed)
        })
        .inner
    }

    fn choose(&mut self, index: usize) {
        if std::mem::replace(&mut self.chosen, index) != index
            && let Ok(terrain) = self.terrain(index)
        {
            self.percent = terrain.usual_density().fraction() * 100.0;
        }
    }

    fn terrain(&self, index: usize) -> Result<Terrain> {
        Ok(match index {
            0 => Terrain::Uniform,
            1 => Terrain::Islands,
            2 => Terrain::Ramp,
            PATCH => Terrain::Patch(self.patch.parse()?),
            _ => Terrain::Picture(self.picture.clone().context("no picture has been chosen")?),
        })
    }

    fn tile(&mut self, ui: &mut Ui, index: usize) -> egui::Response {
        let side = PREVIEW_SIDE as f32;
        let (rect, response) = ui.allocate_exact_size(vec2(side, side + 18.0), egui::Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, self.chosen == index, NAMES[index]));
        let (frame, font) =
            (egui::Rect::from_min_size(rect.min, vec2(side, side)), egui::TextStyle::Small.resolve(ui.style()));
        let colour = if self.chosen == index {
            accent(ui)
        } else {
            ui.style().interact(&response).text_color().gamma_multiply(0.7)
        };
        ui.painter().rect_filled(frame, 2.0, ui.visuals().extreme_bg_color);
        match self.preview(ui, index) {
            Some(texture) => {
                _ = ui.painter().image(
                    texture,
                    frame,
                    egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
                    colour,
                )
            }
            None => _ = ui.painter().text(frame.center(), egui::Align2::CENTER_CENTER, "PNG…", font.clone(), colour),
        }
        if self.chosen == index || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(frame, 2.0, (1.5, colour), egui::StrokeKind::Outside);
        }
        ui.painter().text(rect.center_bottom(), egui::Align2::CENTER_BOTTOM, NAMES[index], font, colour);
        response
    }

    /// A tiny soup of that shape, with the chosen symmetry.
    fn preview(&mut self, ui: &Ui, index: usize) -> Option<egui::TextureId> {
        let terrain =
            if index == PATCH { Terrain::Patch(GridSize::new(14, 14).ok()?) } else { self.terrain(index).ok()? };
        let shape = SoupShape { terrain, symmetry: self.symmetry };
        if self.previews[index].as_ref().is_none_or(|(shown, _)| *shown != shape) {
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
            self.previews[index] =
                Some((shape, ui.ctx().load_texture(NAMES[index], image, egui::TextureOptions::NEAREST)));
        }
        self.previews[index].as_ref().map(|(_, texture)| texture.id())
    }
}
