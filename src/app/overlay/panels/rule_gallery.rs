//! The preset rules, each with a picture of what becomes of a soup under it.

use egui::{Align2, ColorImage, Ui, vec2};

use crate::app::overlay::action::Action;
use crate::app::overlay::previews::{Preview, Previews};
use crate::app::overlay::style::{accent, state_colour};
use crate::app::overlay::widgets::section;
use crate::app::overlay::wiring::Actions;
use crate::life::reference::Board;
use crate::life::{Density, Edges, PRESETS, Point, Preset, Rule, Soup};
use crate::runner::Status;
use crate::world::Change;

/// Of a preview, in cells and in points.
const SIDE: u32 = 80;
const GENERATIONS: u64 = 24;

#[derive(Default)]
pub(super) struct RuleGallery {
    previews: Previews<usize>,
}

impl RuleGallery {
    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        // A pattern or a drawing keeps its cells. A soup that nobody has touched gives way to one that suits the rule.
        let seeds = status.origin.soup.is_some_and(|soup| soup != Soup::EMPTY)
            && status.time.edits.is_empty()
            && !status.grid.is_open();
        section(ui, "Presets");
        let current = status.rule.to_string();
        ui.horizontal_wrapped(|ui| {
            for (index, preset) in PRESETS.iter().enumerate() {
                if !self.tile(ui, index, preset.notation == current).clicked() {
                    continue;
                }
                let (rule, soup) = (
                    rule_of(preset),
                    Soup { seed: Soup::random_seed(), density: Density::nearest(preset.percent / 100.0) },
                );
                actions.push(Action::SuggestDensity(soup.density));
                actions.ask(if seeds { Change::uniform_soup(status.grid, rule, soup) } else { Change::SetRule(rule) });
            }
        });
        self.previews.make_wanted(ui.ctx(), |&index| preview(&PRESETS[index]));
    }

    fn tile(&mut self, ui: &mut Ui, index: usize, is_current: bool) -> egui::Response {
        let (Preset { name, notation, .. }, side) = (PRESETS[index], SIDE as f32 + 8.0);
        let (rect, response) = ui.allocate_exact_size(vec2(side + 2.0, side + 16.0), egui::Sense::click());
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_current, name));
        let frame = egui::Rect::from_min_size(rect.min + vec2(1.0, 0.0), vec2(side, side));
        self.previews.paint(ui, &index, frame);
        let colour = if is_current { accent(ui) } else { ui.visuals().text_color() };
        if is_current || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(frame, 4.0, (1.5, colour), egui::StrokeKind::Inside);
        }
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        ui.painter().text(rect.center_bottom(), Align2::CENTER_BOTTOM, name, egui::FontId::proportional(11.0), colour);
        response.on_hover_text(notation)
    }
}

fn rule_of(preset: &Preset) -> Rule {
    preset.notation.parse().expect("a test reads each")
}

fn preview(preset: &Preset) -> Preview<ColorImage> {
    let (rule, soup) = (rule_of(preset), Soup { seed: 3, density: Density::nearest(preset.percent / 100.0) });
    let cells = (0..SIDE * SIDE)
        .map(|at| soup.state(Point::default().offset(at % SIDE, at / SIDE), rule.soup_states()))
        .collect();
    let board = Board { width: SIDE, height: SIDE, cells }.advance(rule, Edges::Wrap, 0, GENERATIONS);
    let picture =
        ColorImage::new([SIDE as usize; 2], board.cells.iter().map(|&state| state_colour(rule, state)).collect());
    Preview { picture: Some(picture), ground: state_colour(rule, 0), caption: String::new() }
}
