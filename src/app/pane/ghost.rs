//! What would come of a floating paste: the lanes of its ships, and a ghost of the world some generations on.

use egui::{Color32, Pos2, Shape, Stroke, Ui, vec2};

use crate::analysis::{Ghost, Lane};
use crate::app::tab::{Navigator, WorldTab};
use crate::app::widgets::colours;
use crate::life::{Point, Rule};

/// More cells would slow the frames. Those in the top rows of the view are drawn.
const MAX_DRAWN: usize = 40_000;
/// A cell of fewer pixels is drawn whole and translucent, since it has no room for a smaller square.
const SMALLEST_INSET_CELL: f32 = 4.0;

pub(super) fn draw_forecast(ui: &Ui, tab: &WorldTab) {
    let Some((floating, forecast)) = tab.editor.floating.as_ref().zip(tab.status.measured.forecast.as_ref()) else {
        return;
    };
    if !tab.editor.shows_ghost {
        return;
    }
    let colours = colours(ui.ctx());
    let navigator = &tab.navigator;
    for lane in forecast.world_lanes.iter() {
        draw_lane(ui, navigator, *lane, colours.weak);
    }
    // A paste's lanes move with it at once, and are asked for again only if its cells change.
    if floating.cells.as_ref().is_some_and(|cells| cells.is_copy_of(&forecast.forecast_request.placing.cells)) {
        for lane in forecast.paste_lanes.iter() {
            draw_lane(
                ui,
                navigator,
                Lane { from: lane.from.offset(floating.frame.x, floating.frame.y), ..*lane },
                colours.paste,
            );
        }
    }
    if let Ok(Some(ghost)) = &forecast.ghost {
        draw_ghost(ui, navigator, ghost, tab.status.rule, colours.ghost);
    }
}

fn middle_of(cell: Point, navigator: &Navigator, ui: &Ui) -> Pos2 {
    navigator.corner_of(cell, ui.ctx()).lerp(navigator.corner_of(cell.offset(1, 1), ui.ctx()), 0.5)
}

fn draw_lane(ui: &Ui, navigator: &Navigator, Lane { from, direction: [x, y], is_incoming }: Lane, colour: Color32) {
    let start = middle_of(from, navigator, ui);
    let pane = ui.clip_rect();
    let along =
        egui::Vec2::from(navigator.lattice.screen_step([x as f64, y as f64]).map(|along| along as f32)).normalized();
    // Only the stretch that can be in view.
    let nearest = (pane.center() - start).dot(along);
    let reach = pane.size().length() / 2.0;
    let [first, last] = [nearest - reach, nearest + reach].map(|distance| start + along * distance.max(0.0));
    let stroke = Stroke::new(1.0, colour.gamma_multiply(0.8));
    if is_incoming {
        ui.painter().extend(Shape::dashed_line(&[first, last], stroke, 6.0, 5.0));
    } else {
        ui.painter().line_segment([first, last], stroke);
    }
}

/// A cell is a small square within its own, so that it hides no real one.
fn draw_ghost(ui: &Ui, navigator: &Navigator, Ghost { within, cells }: &Ghost, rule: Rule, colour: Color32) {
    let view = navigator.cells_in_view().padded(2);
    let zoom = navigator.camera.zoom as f32;
    let side = if zoom >= SMALLEST_INSET_CELL { (zoom * 0.55).round() } else { zoom.max(1.5) } / ui.pixels_per_point();
    let colour = if zoom >= SMALLEST_INSET_CELL { colour } else { colour.gamma_multiply(0.6) };
    let live = cells.spans().filter(|span| rule.is_counted(span.state));
    let all = live.flat_map(|span| (span.x..span.end()).map(move |x| within.corner().offset(x, span.y)));
    let mut mesh = egui::Mesh::default();
    for cell in all.filter(|&cell| view.holds(cell)).take(MAX_DRAWN) {
        mesh.add_colored_rect(egui::Rect::from_center_size(middle_of(cell, navigator, ui), vec2(side, side)), colour);
    }
    ui.painter().add(mesh);
}
