//! Says what was identified, in a corner of the window.

use egui::{Align2, Color32, Context, RichText, Ui, vec2};

use super::action::{Action, Exploring};
use super::icons::Icon;
use super::purpose::Purpose;
use super::thumbnail::{fitting_zoom, thumbnail};
use super::widgets::{aside, bar};
use super::wiring::Actions;
use crate::analysis::Identity;
use crate::life::Cells;
use crate::support::sentence;

const WIDTH: f32 = 270.0;
const PICTURE: f32 = 84.0;
/// For the periods of cells, from the longest. They differ in lightness as well as in hue.
const PERIOD_COLOURS: [u32; 6] = [0xffd166, 0xef6f6c, 0x4fd2f0, 0xa07ce8, 0x57b86b, 0xb0602a];

/// Returns whether it is to stay open.
pub(super) fn identity_card(context: &Context, identity: &Identity, room: egui::Rect, actions: &mut Actions) -> bool {
    let mut stays = true;
    bar(context, "identity", Align2::RIGHT_BOTTOM, room.right_bottom(), |ui| {
        ui.set_width(WIDTH);
        ui.horizontal_top(|ui| {
            if identity.cell_periods.is_empty() {
                thumbnail(ui, "identity", &Cells::Spans(identity.pattern.clone()), vec2(PICTURE, PICTURE));
            } else {
                period_map(ui, identity);
            }
            ui.vertical(|ui| {
                ui.set_width(WIDTH - PICTURE - 40.0);
                let description = sentence(&identity.to_string());
                let name = identity.name.as_deref().map(sentence);
                ui.label(RichText::new(name.as_deref().unwrap_or(&description).trim_end_matches('.')).strong());
                if name.is_some() {
                    aside(ui, description);
                }
                legend(ui, identity);
            });
            stays = !Icon::Close.button(ui, "Close the card", false).clicked();
        });
        egui::Grid::new("facts").num_columns(2).min_row_height(16.0).spacing([10.0, 2.0]).show(ui, |ui| {
            for (label, value) in identity.facts() {
                ui.weak(label);
                let value = ui.add(egui::Label::new(&value).truncate().sense(egui::Sense::click()));
                if let Some(code) = identity.apgcode.as_ref().filter(|_| label == "apgcode")
                    && value.on_hover_text("Click to copy").clicked()
                {
                    context.copy_text(code.clone());
                }
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            actions.button(ui, "Select it", Action::Explore(Exploring::SelectSighting));
            if ui.button("Save it…").clicked() {
                actions.push(Action::Explore(Exploring::SelectSighting));
                actions.push(Action::ChooseFile(Purpose::SaveSelection));
            }
        });
    });
    stays
}

fn colour_of(period: usize, periods: &[usize]) -> Color32 {
    let longer = periods.len() - 1 - periods.partition_point(|&other| other < period);
    let [_, red, green, blue] =
        if period == 1 { 0x76819a } else { PERIOD_COLOURS[longer % PERIOD_COLOURS.len()] }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

fn period_map(ui: &mut Ui, identity: &Identity) {
    let (frame, _) = ui.allocate_exact_size(vec2(PICTURE, PICTURE), egui::Sense::hover());
    let (cells, periods) = (egui::Vec2::from(identity.size.map(|side| side as f32)), identity.distinct_periods());
    let zoom = fitting_zoom(ui, cells, frame.size());
    let corner = (frame.center() - cells * zoom / 2.0).round();
    ui.painter().rect_filled(frame, 5.0, ui.visuals().extreme_bg_color);
    for &(cell, period) in &identity.cell_periods {
        let rect = egui::Rect::from_min_size(
            corner + vec2(cell.x as f32, cell.y as f32) * zoom,
            egui::Vec2::splat(zoom.max(1.0)),
        );
        ui.painter().rect_filled(rect, 0.0, colour_of(period, &periods));
    }
}

fn legend(ui: &mut Ui, identity: &Identity) {
    let periods = identity.distinct_periods();
    if !periods.is_empty() {
        ui.horizontal_wrapped(|ui| {
            aside(ui, "Cells' periods:");
            for &period in periods.iter().rev().take(8) {
                ui.label(
                    RichText::new(format!(" {period} "))
                        .small()
                        .color(Color32::BLACK)
                        .background_color(colour_of(period, &periods)),
                );
            }
        });
    }
}
