//! The card of what was identified.

use egui::{Color32, RichText, Ui, vec2};

use crate::analysis::Identity;
use crate::app::commands::{Action, Actions, ExploreAction, FileAction, FilePurpose};
use crate::app::tab::WorldTab;
use crate::app::widgets::{RADIUS, fitting_zoom, small_note, strong, thumbnail};
use crate::life::Cells;
use crate::support::sentence;

const PICTURE: f32 = 84.0;
/// The colours of the cells' periods, the longest first. They differ in lightness as well as in hue.
const PERIOD_COLOURS: [u32; 6] = [0xffd166, 0xef6f6c, 0x4fd2f0, 0xa07ce8, 0x57b86b, 0xb0602a];

pub(super) fn object_card(ui: &mut Ui, tab: &WorldTab, actions: &mut Actions) {
    let Some(identity) = tab.explorer.sighting.as_ref().map(|sighting| &sighting.identity) else {
        return small_note(ui, "Click an object to see what it is.");
    };
    ui.horizontal_top(|ui| {
        let (frame, _) = ui.allocate_exact_size(vec2(PICTURE, PICTURE), egui::Sense::hover());
        if identity.cell_periods.is_empty() {
            thumbnail(ui, "identity", &Cells::Spans(identity.pattern.clone()), tab.status.rule, frame);
        } else {
            period_map(ui, identity, frame, tab.navigator.lattice.slant() as f32);
        }
        ui.vertical(|ui| {
            let description = sentence(&identity.to_string());
            let name = identity.name.as_deref().map(sentence);
            ui.label(strong(name.as_deref().unwrap_or(&description).trim_end_matches('.')));
            if name.is_some() {
                small_note(ui, description);
            }
            legend(ui, identity);
        });
    });
    egui::Grid::new("facts").num_columns(2).min_row_height(16.0).spacing([10.0, 2.0]).show(ui, |ui| {
        for (label, value) in identity.facts() {
            ui.weak(label);
            let value = ui.add(egui::Label::new(&value).truncate().sense(egui::Sense::CLICK));
            if let Some(code) = identity.apgcode.as_ref().filter(|_| label == "apgcode") {
                actions.wire(value.on_hover_text("Click to copy"), Action::CopyText(code.clone()));
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        actions.button(ui, "Select it", Action::Explore(ExploreAction::SelectSighting));
        actions.button(ui, "Save it…", Action::File(FileAction::Choose(FilePurpose::SaveObject)));
    });
}

fn colour_of(period: usize, periods: &[usize]) -> Color32 {
    let longer = periods.len() - 1 - periods.partition_point(|&other| other < period);
    let [_, red, green, blue] =
        if period == 1 { 0x76819a } else { PERIOD_COLOURS[longer % PERIOD_COLOURS.len()] }.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

fn period_map(ui: &mut Ui, identity: &Identity, frame: egui::Rect, slant: f32) {
    let cells = egui::Vec2::from(identity.size.map(|side| side as f32));
    let periods = identity.distinct_periods();
    let zoom = fitting_zoom(ui, cells + vec2(cells.y * slant, 0.0), frame.size());
    let corner = (frame.center() - cells * zoom / 2.0).round();
    ui.painter().rect_filled(frame, RADIUS, ui.visuals().extreme_bg_color);
    for &(cell, period) in &identity.cell_periods {
        let rect = egui::Rect::from_min_size(
            corner + vec2(cell.x as f32 + slant * ((cells.y - 1.0) / 2.0 - cell.y as f32), cell.y as f32) * zoom,
            egui::Vec2::splat(zoom.max(1.0)),
        );
        ui.painter().rect_filled(rect, 0.0, colour_of(period, &periods));
    }
}

fn legend(ui: &mut Ui, identity: &Identity) {
    let periods = identity.distinct_periods();
    if !periods.is_empty() {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_wrapped(|ui| {
            small_note(ui, "Cells' periods:");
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
