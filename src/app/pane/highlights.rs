//! What is drawn over the cells: the selection, what was identified, the brush and the floating paste.

use egui::{Align2, CursorIcon, Stroke, Ui, vec2};

use super::ghost::draw_forecast;
use super::joins::mark_joins;
use super::labels::label_the_rarest;
use super::pattern_labels::draw_pattern_labels;
use crate::app::commands::Tool;
use crate::app::tab::{Drag, Floating, Navigator, Tracking, WorldTab};
use crate::app::widgets::{colours, paint_thumbnail};
use crate::life::{Cells, Grid, Pattern, Point, Rect, Tiling};

/// A larger paste is drawn as squares, which is quicker.
const MAX_TRIANGLES: u64 = 20_000;

/// Draws all the marks. `ui` must be clipped to the pane.
pub(crate) fn mark_the_cells(ui: &Ui, tab: &WorldTab) {
    let WorldTab { editor, explorer, pointer, navigator, status, .. } = tab;
    let context = ui.ctx();
    let colours = colours(ui.ctx());
    let accent = colours.accent;
    let are_triangles = navigator.lattice.tiling == Tiling::Triangles;
    let marker = Marker { ui, navigator, grid: status.storage.extent };
    mark_joins(ui, navigator, status.storage.extent);
    if let Some(selection) = editor.selection {
        match &editor.floating {
            // Its cells are about to leave.
            Some(floating) if floating.lifted_from.is_some() => {
                marker.fill(selection, colours.sunken.gamma_multiply(0.75))
            }
            _ => {
                marker.fill(selection, accent.gamma_multiply(0.13));
                marker.outline(selection, accent);
            }
        }
    }
    if let Some(sighting) = &explorer.sighting {
        marker.outline(sighting.bounds_at(status.time.timeline.now).padded(2), colours.text);
    }
    draw_pattern_labels(ui, tab);
    label_the_rarest(ui, explorer, navigator, status, ui.clip_rect());
    if let Some(ship) = status.measured.followed.filter(|_| navigator.tracking == Tracking::Ship) {
        let at = navigator.position_of(ship.middle(), status.storage.extent, context);
        let radius =
            ((ship.longer_side() as f64 * 0.7 + 4.0) * navigator.camera.zoom) as f32 / ui.pixels_per_point() + 6.0;
        ui.painter().circle_stroke(at, radius, (1.3, accent));
        ui.painter().text(
            at - vec2(0.0, radius + 3.0),
            Align2::CENTER_BOTTOM,
            "Following",
            egui::TextStyle::Small.resolve(ui.style()),
            accent,
        );
    }

    let hovered = pointer.hovered_cell(context, navigator);
    if let Some(Floating { cells, with_input, frame, .. }) = &editor.floating {
        marker.fill(*frame, colours.sunken.gamma_multiply(0.45));
        for (slot, cells, strength) in [("input", with_input, 0.4), ("floating", cells, 1.0)] {
            if let Some((cells, bounds)) = cells.as_ref().and_then(|cells| Some((cells, cells.bounds()?))) {
                let colour = colours.paste.gamma_multiply(strength);
                match cells {
                    Cells::Spans(pattern) if are_triangles && pattern.population() <= MAX_TRIANGLES => {
                        marker.fill_triangles(pattern, frame.corner(), colour)
                    }
                    _ => paint_thumbnail(ui, slot, cells, marker.corners(bounds.shifted(frame.corner())), colour),
                }
            }
        }
        marker.outline(*frame, colours.paste);
        draw_forecast(ui, tab);
    } else if let Some(cell) = editor
        .cursor
        .filter(|_| editor.awaits_confirming())
        .or(hovered.filter(|_| matches!(editor.tool, Tool::Draw | Tool::Pick)))
    {
        let side = if editor.tool == Tool::Draw { editor.brush } else { 1 };
        if are_triangles && side == 1 {
            ui.painter().add(egui::Shape::closed_line(navigator.triangle_of(cell, context).to_vec(), (1.5, accent)));
        } else {
            marker.outline(Rect::around(cell, side, side), accent);
        }
    }
    let Some(cell) = hovered else { return };
    context.set_cursor_icon(match (pointer.drag, editor.tool) {
        (Some(Drag::Pan { .. }), _) => CursorIcon::Grabbing,
        _ if editor.floating.is_some() => CursorIcon::Crosshair,
        (_, Tool::Pan) => CursorIcon::Grab,
        (_, Tool::Select) if editor.is_selected(cell, status.grid) => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    });
}

/// Draws rectangles of cells, which under hexagons slant.
struct Marker<'a> {
    ui: &'a Ui,
    navigator: &'a Navigator,
    grid: Grid,
}

impl Marker<'_> {
    /// A rectangle's corners on the screen, clockwise from the top left.
    fn corners(&self, rect: Rect) -> [egui::Pos2; 4] {
        let first = rect.corner();
        let end = rect.end();
        [first, Point::new(end.x, first.y), end, Point::new(first.x, end.y)]
            .map(|cell| self.navigator.corner_of(cell, self.ui.ctx()))
    }

    /// The outline of each repeat of a rectangle, as far as it is in view.
    fn shapes(&self, rect: Rect) -> impl Iterator<Item = Vec<egui::Pos2>> {
        let view = self.navigator.cells_in_view();
        let visible = move |repeat: Rect| repeat.intersection(view.padded(2 + view.width / 100));
        repeats(rect, view.middle(), self.grid).into_iter().filter_map(visible).map(|rect| self.corners(rect).to_vec())
    }

    fn fill(&self, rect: Rect, colour: egui::Color32) {
        for corners in self.shapes(rect) {
            self.ui.painter().add(egui::Shape::convex_polygon(corners, colour, Stroke::NONE));
        }
    }

    fn fill_triangles(&self, pattern: &Pattern, origin: Point, colour: egui::Color32) {
        let mut mesh = egui::Mesh::default();
        for cell in pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| origin.offset(x, span.y))) {
            let first = mesh.vertices.len() as u32;
            for corner in self.navigator.triangle_of(cell, self.ui.ctx()) {
                mesh.colored_vertex(corner, colour);
            }
            mesh.add_triangle(first, first + 1, first + 2);
        }
        self.ui.painter().add(mesh);
    }

    fn outline(&self, rect: Rect, colour: egui::Color32) {
        for stroke in [Stroke::new(3.0, colours(self.ui.ctx()).sunken), Stroke::new(1.5, colour)] {
            for corners in self.shapes(rect) {
                self.ui.painter().add(egui::Shape::closed_line(corners, stroke));
            }
        }
    }
}

/// A rectangle in each repeat of a torus that is near `middle`.
fn repeats(rect: Rect, middle: Point, grid: Grid) -> Vec<Rect> {
    if !grid.wraps() {
        return vec![rect];
    }
    let shifts = |from: i64, to: i64, side: u32| {
        let nearest = ((to - from) as f64 / f64::from(side)).round() as i64;
        (nearest - 1..=nearest + 1).map(move |times| times * i64::from(side))
    };
    let down = shifts(rect.middle().y, middle.y, grid.size.height());
    down.flat_map(|y| shifts(rect.middle().x, middle.x, grid.size.width()).map(move |x| rect.shifted(Point::new(x, y))))
        .collect()
}
