//! Small pictures of patterns that are not on the grid.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui, pos2, vec2};

use super::theme::{RADIUS, colours};
use crate::life::{Cells, Pattern, Rect, Rule, Tiling};

/// A larger pattern is drawn with several cells to a texel.
const LONGEST_SIDE: u32 = 1024;
pub(crate) const WHOLE_TEXTURE: egui::Rect = egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// A pattern in the middle of a frame, with the shape of cells that its rule has.
pub(crate) fn thumbnail(ui: &Ui, slot: &str, cells: &Cells, rule: Rule, frame: egui::Rect) {
    let colours = colours(ui.ctx());
    ui.painter().rect_filled(frame, RADIUS, colours.sunken);
    let side = ((frame.size().min_elem() - 6.0) * ui.pixels_per_point()) as u32;
    let texture = texture_of(ui, slot, cells, || image(cells, side, rule.tiling(), opacity));
    let size = texture.resolution_vec2() * fitting_zoom(ui, texture.resolution_vec2(), frame.size());
    let rect = egui::Rect::from_min_size((frame.center() - size / 2.0).round(), size);
    ui.painter().image(texture.id(), rect, WHOLE_TEXTURE, colours.accent);
}

/// The points for each cell at which some cells fit a frame. It is whole pixels where it can be.
pub(crate) fn fitting_zoom(ui: &Ui, cells: egui::Vec2, frame: egui::Vec2) -> f32 {
    let pixels = ((frame - vec2(6.0, 6.0)) / cells).min_elem().min(7.0) * ui.pixels_per_point();
    (if pixels >= 1.0 { pixels.floor() } else { pixels }) / ui.pixels_per_point()
}

/// Paints a pattern's bounds between four corners, clockwise from the top left.
pub(crate) fn paint_thumbnail(ui: &Ui, slot: &str, cells: &Cells, corners: [egui::Pos2; 4], color: Color32) {
    let texture = texture_of(ui, slot, cells, || image(cells, LONGEST_SIDE, Tiling::Squares, opacity));
    let mut mesh = egui::Mesh::with_texture(texture.id());
    let places = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
    mesh.vertices.extend(corners.into_iter().zip(places).map(|(pos, uv)| egui::epaint::Vertex { pos, uv, color }));
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    ui.painter().add(mesh);
}

fn opacity(state: u8) -> Color32 {
    Color32::from_white_alpha(if state == 1 { 255 } else { 150 })
}

/// Each `slot` keeps the texture of the last pattern that it drew.
fn texture_of(ui: &Ui, slot: &str, cells: &Cells, make: impl FnOnce() -> ColorImage) -> TextureHandle {
    let id = egui::Id::unique(("thumbnail", slot));
    let known =
        ui.data(|data| data.get_temp::<(Cells, TextureHandle)>(id)).filter(|(drawn, _)| drawn.is_copy_of(cells));
    known.map(|(_, texture)| texture).unwrap_or_else(|| {
        let texture = ui.ctx().load_texture(slot, make(), TextureOptions::NEAREST);
        ui.data_mut(|data| data.insert_temp(id, (cells.clone(), texture.clone())));
        texture
    })
}

/// A picture of some cells, at most `side` texels wide and high. A hexagon takes two texels each way, so that a row can
/// lie half a cell aside.
pub(crate) fn image(cells: &Cells, side: u32, tiling: Tiling, colour: impl Fn(u8) -> Color32) -> ColorImage {
    if let (Tiling::Triangles, Cells::Spans(pattern)) = (tiling, cells)
        && let Some(image) = triangles(pattern, side, &colour)
    {
        return image;
    }
    let is_hexagonal = tiling == Tiling::Hexagons;
    let pattern: Pattern = cells.miniature(if is_hexagonal { side.div_ceil(2) } else { side });
    let [width, height] = pattern.bounds().map_or([1, 1], Rect::small_sides);
    let (scale, slant) = if is_hexagonal { (2, 1) } else { (1, 0) };
    let left = |x: u32, y: u32| scale * x + slant * (height - 1 - y);
    let first = pattern.spans().map(|span| left(span.x, span.y)).min().unwrap_or(0);
    let end = pattern.spans().map(|span| left(span.end(), span.y)).max().unwrap_or(width);
    let mut image = ColorImage::filled([end - first, scale * height].map(|side| side as usize), Color32::TRANSPARENT);
    for span in pattern.spans() {
        for y in scale * span.y..scale * (span.y + 1) {
            for x in left(span.x, span.y)..left(span.end(), span.y) {
                image[((x - first) as usize, y as usize)] = colour(span.state);
            }
        }
    }
    image
}

/// A picture of triangles, of which the one at the origin points down. `None` if there is no room to show the shapes.
fn triangles(pattern: &Pattern, side: u32, colour: impl Fn(u8) -> Color32) -> Option<ColorImage> {
    let bounds = pattern.bounds()?;
    let [width, height] = bounds.small_sides();
    // The width of a column and the height of a row, in texels.
    let across = (side / (width + 1)).min(side * 4 / 7 / height).min(8);
    let down = (across * 7 + 2) / 4;
    let mut image = (across >= 2).then(|| {
        ColorImage::filled([across * (width + 1), down * height].map(|side| side as usize), Color32::TRANSPARENT)
    })?;
    for (span, x) in pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| (span, x))) {
        let middle = across * (x - bounds.x as u32 + 1);
        let top = down * (span.y - bounds.y as u32);
        for y in 0..down {
            let from_apex = if (x + span.y) % 2 == 1 { y } else { down - 1 - y };
            let half = ((2 * from_apex + 1) * across + down) / (2 * down);
            for x in middle - half..middle + half {
                image[(x as usize, (top + y) as usize)] = colour(span.state);
            }
        }
    }
    Some(image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_hexagons_that_touch_make_a_triangle() {
        let image = image(&crate::life::testing::picture("o. oo").into(), 40, Tiling::Hexagons, opacity);
        let texels = String::from_iter(image.pixels().iter().map(|texel| if texel.a() > 0 { 'o' } else { '.' }));
        assert_eq!(texels, [".oo.", ".oo.", "oooo", "oooo"].concat());
    }
}
