//! Labels the rarest objects on the grid, as towns are on a map.

use egui::{Align2, Ui, vec2};

use crate::app::tab::{Explorer, Navigator, Visit};
use crate::app::widgets::colours;
use crate::runner::Status;

const MAX_OF_A_KIND: usize = 2;
/// There is at most one label for this many square points of the window.
const ROOM_EACH: f32 = 36_000.0;
/// So many places are looked at in a frame at most.
const MAX_PLACES: usize = 30_000;
const LONGEST_TITLE: usize = 24;

/// Draws the labels, the rarest first. One that would overlap an earlier one is left out.
pub(super) fn label_the_rarest(ui: &Ui, explorer: &Explorer, navigator: &Navigator, status: &Status, room: egui::Rect) {
    let Some(census) = explorer.census.as_ref().filter(|_| !explorer.hides_labels && explorer.is_up_to_date(status))
    else {
        return;
    };
    let painter = ui.painter();
    let visuals = ui.visuals();
    let font = egui::TextStyle::Small.resolve(ui.style());
    let cell_points = navigator.camera.zoom as f32 / ui.pixels_per_point();
    // What has been identified has an outline and a card already.
    let identified = explorer.sighting.as_ref().map(|sighting| sighting.bounds_at(status.time.timeline.now));
    let mut taken = Vec::<egui::Rect>::new();
    let mut places = 0;
    for (index, kind) in census.kinds.iter().enumerate().rev().take_while(|(_, kind)| census.is_rare(kind)) {
        let side = kind.pattern.bounds().map_or(1, |bounds| bounds.width.max(bounds.height));
        let radius = ((side as f32 * 0.7 + 1.5) * cell_points).max(3.5);
        let already = taken.len();
        for cell in (0..kind.places.len()).filter_map(|place| explorer.place_of(Visit { kind: index, place }, status)) {
            places += 1;
            if taken.len() as f32 >= room.area() / ROOM_EACH || places > MAX_PLACES {
                return;
            } else if taken.len() == already + MAX_OF_A_KIND {
                break;
            }
            let at = navigator.position_of(cell, status.storage.extent, ui.ctx());
            if !room.contains(at) || identified.is_some_and(|bounds| bounds.padded(2).holds(cell)) {
                continue;
            }
            let text = painter.layout_no_wrap(
                shortened(kind.title(), LONGEST_TITLE),
                font.clone(),
                visuals.strong_text_color(),
            );
            let ring = egui::Rect::from_center_size(at, vec2(radius, radius) * 2.0);
            let size = text.size() + vec2(8.0, 2.0);
            let sides = [(Align2::LEFT_CENTER, 1.0), (Align2::RIGHT_CENTER, -1.0)];
            let is_free = |tag: &egui::Rect| {
                room.contains_rect(*tag) && !taken.iter().any(|other| other.intersects(tag.union(ring).expand(3.0)))
            };
            let Some(tag) = sides
                .map(|(anchor, side)| anchor.anchor_size(at + vec2(side * (radius + 3.0), 0.0), size))
                .into_iter()
                .find(is_free)
            else {
                continue;
            };
            painter.circle_stroke(at, radius, (3.0, visuals.window_fill.gamma_multiply(0.7)));
            painter.circle_stroke(at, radius, (1.3, colours(ui.ctx()).accent));
            painter.rect_filled(tag, 4.0, visuals.window_fill.gamma_multiply(0.85));
            painter.galley(tag.min + vec2(4.0, 1.0), text, visuals.strong_text_color());
            taken.push(tag.union(ring));
        }
    }
}

fn shortened(text: &str, longest: usize) -> String {
    if text.chars().count() <= longest {
        text.to_owned()
    } else {
        text.chars().take(longest - 1).chain(['…']).collect()
    }
}
