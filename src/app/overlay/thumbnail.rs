//! Small pictures of patterns that are not on the grid.

use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui, pos2, vec2};

use super::style::accent;
use crate::life::{Cells, GridSize, LEAF_LEVEL, Pattern, Rect, Span};

/// A larger pattern is drawn with several cells to a texel.
const LONGEST_SIDE: u32 = 1024;

/// A trimmed pattern in the middle of a dark frame.
pub(super) fn thumbnail(ui: &mut Ui, slot: &str, pattern: &Cells, size: egui::Vec2) {
    let (frame, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    if ui.is_rect_visible(frame) {
        let cells = pattern.bounds().map_or(vec2(1.0, 1.0), |bounds| vec2(bounds.width as f32, bounds.height as f32));
        ui.painter().rect_filled(frame, 5.0, ui.visuals().extreme_bg_color);
        let rect = egui::Rect::from_center_size(frame.center(), cells * fitting_zoom(ui, cells, size));
        paint_thumbnail(
            ui,
            slot,
            pattern,
            [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()],
            accent(ui),
        );
    }
}

/// The points for each cell at which some cells fit a frame. It is whole pixels where it can be.
pub(super) fn fitting_zoom(ui: &Ui, cells: egui::Vec2, frame: egui::Vec2) -> f32 {
    let pixels = ((frame - vec2(6.0, 6.0)) / cells).min_elem().min(7.0) * ui.pixels_per_point();
    (if pixels >= 1.0 { pixels.floor() } else { pixels }) / ui.pixels_per_point()
}

/// Paints a pattern's bounds between four corners, clockwise from the top left. Each `slot` keeps the texture of the last pattern that it drew.
pub(super) fn paint_thumbnail(ui: &Ui, slot: &str, pattern: &Cells, corners: [egui::Pos2; 4], colour: Color32) {
    let id = egui::Id::unique(("thumbnail", slot));
    let known =
        ui.data(|data| data.get_temp::<(Cells, TextureHandle)>(id)).filter(|(drawn, _)| drawn.is_copy_of(pattern));
    let (_, texture) = known.unwrap_or_else(|| {
        let made = (
            pattern.clone(),
            ui.ctx().load_texture(
                slot,
                image(&sketch(pattern), LONGEST_SIDE, |state| {
                    Color32::from_white_alpha(if state == 1 { 255 } else { 150 })
                }),
                TextureOptions::NEAREST,
            ),
        );
        ui.data_mut(|data| data.insert_temp(id, made.clone()));
        made
    });
    let mut mesh = egui::Mesh::with_texture(texture.id());
    let places = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
    mesh.vertices.extend(corners.into_iter().zip(places).map(|(pos, uv)| egui::epaint::Vertex {
        pos,
        uv,
        color: colour,
    }));
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    ui.painter().add(mesh);
}

/// Trimmed. Of a large tree, a cell for each square of some size that has any.
pub(super) fn sketch(cells: &Cells) -> Arc<Pattern> {
    let (tree, bounds) = match cells {
        Cells::Spans(pattern) => return Arc::new(pattern.trimmed()),
        Cells::Tree { tree } => (tree, tree.bounds().unwrap_or(GridSize::ONE.rect())),
    };
    let Some(level) = (bounds.longer_side() / i64::from(LONGEST_SIDE / 2))
        .checked_ilog2()
        .filter(|&level| level >= LEAF_LEVEL.into())
    else {
        return Arc::new(tree.pattern(bounds));
    };
    let mut squares = Vec::new();
    let Ok(()) = tree.squares::<std::convert::Infallible>(level as u8, bounds, |_, place| {
        let [x, y] = [place.end().x - 1 - bounds.x, place.end().y - 1 - bounds.y].map(|along| (along >> level) as u32);
        squares.push(Span { x, y, length: 1, state: 1 });
        Ok(())
    });
    Arc::new(Pattern::from_unsorted(squares))
}

pub(super) fn image(pattern: &Pattern, longest_side: u32, colour: impl Fn(u8) -> Color32) -> ColorImage {
    let [width, height] = pattern.bounds().map_or([1, 1], Rect::small_sides);
    let cells = width.max(height).div_ceil(longest_side);
    let mut image = ColorImage::filled([width, height].map(|side| side.div_ceil(cells) as usize), Color32::TRANSPARENT);
    for run in pattern.spans() {
        for x in run.x / cells..run.end().div_ceil(cells) {
            image[(x as usize, (run.y / cells) as usize)] = colour(run.state);
        }
    }
    image
}
