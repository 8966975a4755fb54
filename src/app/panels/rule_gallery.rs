//! The preset rules, each with a picture of what becomes of a soup under it.

use egui::{ColorImage, Ui, vec2};

use crate::app::commands::{Action, Actions, SoupAction};
use crate::app::widgets::{Preview, Previews, RADIUS, colours, heading, image, line_of, state_colour};
use crate::life::reference::Board;
use crate::life::{Edges, Grid, GridSize, PRESETS, Pattern, Preset, Rule, Soup, Span, Tiling};

/// The side of a preview, in cells and in points.
const SIDE: u32 = 80;
/// Replicators are at their emptiest just after a multiple of eight.
const GENERATIONS: u64 = 23;
/// The columns and the rows of triangles that fill a preview.
const TRIANGLES: [u32; 2] = [25, 15];

#[derive(Default)]
pub(super) struct RuleGallery {
    previews: Previews<usize>,
}

impl RuleGallery {
    pub fn ui(&mut self, ui: &mut Ui, rule: Rule, actions: &mut Actions) {
        heading(ui, "Presets");
        let current = rule.to_string();
        ui.horizontal_wrapped(|ui| {
            for (index, preset) in PRESETS.iter().enumerate() {
                if self.tile(ui, index, preset.notation == current).clicked() {
                    actions.push(Action::Soup(SoupAction::Preset(index)));
                }
            }
        });
        self.previews.make_wanted(ui.ctx(), |&index| preview(&PRESETS[index]));
    }

    fn tile(&mut self, ui: &mut Ui, index: usize, is_current: bool) -> egui::Response {
        let Preset { name, notation, .. } = PRESETS[index];
        let side = SIDE as f32 + 6.0;
        let (rect, response) = ui.allocate_exact_size(vec2(side + 2.0, side + 16.0), egui::Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_current, name));
        let frame = egui::Rect::from_min_size(rect.min + vec2(1.0, 0.0), vec2(side, side));
        self.previews.paint(ui, &index, frame);
        let colour = if is_current { colours(ui.ctx()).accent } else { ui.visuals().text_color() };
        if is_current || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(frame, RADIUS, (1.5, colour), egui::StrokeKind::Inside);
        }
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let text = line_of(ui, name, egui::TextStyle::Small, rect.width());
        ui.painter().galley(rect.center_bottom() - vec2(text.size().x / 2.0, text.size().y), text, colour);
        response.on_hover_text(if name == notation { name.to_owned() } else { format!("{name}, {notation}") })
    }
}

fn preview(preset: &Preset) -> Preview<ColorImage> {
    let rule = preset.rule();
    let grid = Grid::torus(GridSize::new(SIDE.into(), SIDE.into()).expect("it is a size"));
    let soup = preset.shape(grid.size).on(grid, Soup { seed: 3, density: preset.density() }).expect("it fits");
    let cells =
        (0..SIDE * SIDE).map(|at| soup.state(grid.rect().corner().offset(at % SIDE, at / SIDE), rule.soup_states()));
    let board = Board { width: SIDE, height: SIDE, cells: cells.collect() }.advance(rule, Edges::Wrap, 0, GENERATIONS);
    let colour = |state: u8| state_colour(rule, state);
    let picture = if rule.tiling() == Tiling::Triangles {
        // Only a corner of it, so that the shapes can be seen.
        let corner = (0..TRIANGLES[1]).flat_map(|y| (0..TRIANGLES[0]).map(move |x| (x, y)));
        let spans =
            corner.map(|(x, y)| Span { x, y, length: 1, state: board.get(x, y) }).filter(|span| span.state != 0);
        image(&Pattern::from_iter(spans).into(), SIDE, Tiling::Triangles, colour)
    } else {
        ColorImage::new([SIDE as usize; 2], board.cells.iter().copied().map(colour).collect())
    };
    Preview { picture: Some(picture), ground: state_colour(rule, 0), caption: String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_has_something_to_show() {
        for preset in PRESETS.iter() {
            let Preview { picture, ground, .. } = preview(preset);
            let live = picture.unwrap().pixels().iter().filter(|&&pixel| pixel != ground && pixel.a() > 0).count();
            assert!(live > 20, "{}: {live}", preset.name);
        }
    }
}
