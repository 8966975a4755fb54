//! The whole grid in a corner, with the view's rectangle on it.

use egui::{Align2, Color32, Context, Stroke, StrokeKind, Vec2, pos2, vec2};

use crate::app::tab::Navigator;
use crate::app::widgets::{GAP, floating};
use crate::life::Rect;
use crate::runner::Status;
use crate::view::{Coordinate, Resolution};

const LONGEST_SIDE: f32 = 120.0;

/// Shows the map, and returns the size of the picture that it wants in `texture`. There is no map while the view shows
/// all that is worth seeing.
pub(super) fn minimap(
    context: &Context,
    texture: egui::TextureId,
    navigator: &mut Navigator,
    status: &Status,
    room: egui::Rect,
) -> Option<Resolution> {
    let grid = status.storage.area;
    let camera = navigator.camera;
    let cells = vec2(grid.width as f32, grid.height as f32);
    let seen = Vec2::from(navigator.view.pixels().map(|side| (side / camera.zoom) as f32)) / cells;
    let longest = LONGEST_SIDE.min((room.width() / 4.0).min(room.height() / 2.5));
    let view = navigator.cells_in_view().padded(1);
    let living = status.measured.count.map(|count| count.bounds);
    let shows_every_cell =
        !status.grid.wraps() && living.is_none_or(|bounds| bounds.is_none_or(|bounds| view.contains(bounds)));
    // A map on which the whole pattern is one dot helps only to find that.
    let is_a_dot = |bounds: Rect| 16 * bounds.longer_side() < grid.longer_side() && view.intersection(bounds).is_some();
    let is_pointless = shows_every_cell || (status.grid.is_open() && living.flatten().is_some_and(is_a_dot));
    if seen.min_elem() >= 0.999 || is_pointless || longest < 48.0 {
        return None;
    }
    let size = cells * (longest / cells.max_elem());
    let texels = (size * context.pixels_per_point()).min(cells).ceil().max(Vec2::splat(1.0));

    floating(context, "minimap", (Align2::LEFT_BOTTOM, room.left_bottom()), room.expand(GAP), |ui| {
        let (rect, response) =
            ui.allocate_exact_size(size.max(Vec2::splat(12.0)), egui::Sense::CLICK | egui::Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Minimap"));
        let painter = ui.painter_at(rect.expand(1.0));
        let used = egui::Rect::from_min_max(pos2(0.0, 0.0), (texels / (texels + Vec2::splat(1.0))).to_pos2());
        painter.image(texture, rect, used, Color32::WHITE);

        let centre = vec2((camera.center[0] - grid.x) as f32, (camera.center[1] - grid.y) as f32) / cells;
        let view = egui::Rect::from_center_size(
            rect.min + centre * rect.size(),
            (seen.min(Vec2::splat(1.0)) * rect.size()).max(Vec2::splat(4.0)),
        );
        let repeats: &[f32] = if status.storage.extent.wraps() { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        for shift in repeats.iter().flat_map(|&x| repeats.iter().map(move |&y| vec2(x, y))) {
            for (width, colour) in [(3.0, ui.visuals().window_fill), (1.5, ui.visuals().strong_text_color())] {
                painter.rect_stroke(
                    view.translate(shift * rect.size()),
                    0.0,
                    Stroke::new(width, colour),
                    StrokeKind::Middle,
                );
            }
        }

        if let Some(pointer) = response.on_hover_text("Click to go there").interact_pointer_pos() {
            let place = (rect.clamp(pointer) - rect.min) / rect.size() * cells;
            navigator
                .drift_to([Coordinate::of_cell(grid.x) + place.x.into(), Coordinate::of_cell(grid.y) + place.y.into()]);
        }
    });
    Some(Resolution([texels.x as u32, texels.y as u32]))
}
