//! Small pictures of patterns that are not on the grid.

use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui, pos2};

use crate::life::Pattern;

/// A larger pattern is drawn with several cells to a texel.
const LONGEST_SIDE: u32 = 1024;

/// Paints a trimmed pattern over `rect`. Each `slot` keeps the texture of the last pattern that it drew.
pub(super) fn paint_thumbnail(ui: &Ui, slot: &str, pattern: &Arc<Pattern>, rect: egui::Rect, colour: Color32) {
    let id = egui::Id::unique(("thumbnail", slot));
    let known = ui
        .data(|data| data.get_temp::<(Arc<Pattern>, TextureHandle)>(id))
        .filter(|(drawn, _)| Arc::ptr_eq(drawn, pattern));
    let (_, texture) = known.unwrap_or_else(|| {
        let made = (pattern.clone(), ui.ctx().load_texture(slot, image(pattern), TextureOptions::NEAREST));
        ui.data_mut(|data| data.insert_temp(id, made.clone()));
        made
    });
    ui.painter().image(texture.id(), rect, egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), colour);
}

fn image(pattern: &Pattern) -> ColorImage {
    let (width, height) = pattern.bounds().map_or((1, 1), |bounds| (bounds.width, bounds.height));
    let cells = width.max(height).div_ceil(LONGEST_SIDE);
    let mut image = ColorImage::filled([width, height].map(|side| side.div_ceil(cells) as usize), Color32::TRANSPARENT);
    for run in pattern.spans() {
        for x in run.x / cells..run.end().div_ceil(cells) {
            image[(x as usize, (run.y / cells) as usize)] =
                Color32::from_white_alpha(if run.state == 1 { 255 } else { 110 });
        }
    }
    image
}
