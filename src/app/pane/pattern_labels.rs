//! The labels that a pattern's own commands put on its cells.

use egui::{Align2, FontId, Ui, vec2};

use crate::app::tab::WorldTab;
use crate::app::widgets::colours;

pub(super) fn draw_pattern_labels(ui: &Ui, WorldTab { labels, navigator, status, .. }: &WorldTab) {
    let colours = colours(ui.ctx());
    let cell = navigator.camera.zoom as f32 / ui.pixels_per_point();
    for label in labels.iter().filter(|(run, _)| *run == status.run).flat_map(|(_, labels)| labels) {
        let Some(size) = label.size_at(navigator.camera.zoom) else { continue };
        let [x, y] = label.place;
        let whole = status.origin.corner_of_file.offset(x as i64, y as i64);
        let at = navigator.position_of(whole, status.storage.extent, ui.ctx())
            + cell * vec2(x.fract() as f32, y.fract() as f32);
        // Whole sizes keep the atlas of glyphs small.
        let font = FontId::proportional(size.round() as f32);
        let text = ui.painter().layout_no_wrap(label.text.clone(), font, colours.text);
        let rect = Align2::CENTER_CENTER.anchor_size(at, text.size());
        ui.painter().rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, colours.sunken.gamma_multiply(0.7));
        ui.painter().galley(rect.min, text, colours.text);
    }
}
