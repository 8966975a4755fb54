//! What is drawn over the cells: the selection, what was identified, the brush and the floating paste.

use egui::{Align2, CursorIcon, Stroke, Ui, vec2};

use super::action::Tool;
use super::editor::Editor;
use super::floating::Floating;
use super::joins::mark_joins;
use super::navigator::{Navigator, Tracking};
use super::pointer::{Drag, Pointer};
use super::style::accent;
use super::thumbnail::paint_thumbnail;
use crate::analysis::Sighting;
use crate::life::{Grid, Point, Rect};
use crate::runner::Status;

pub(super) fn mark_the_grid(
    ui: &Ui,
    editor: &Editor,
    sighting: Option<&Sighting>,
    pointer: &Pointer,
    navigator: &Navigator,
    status: &Status,
) {
    let (context, visuals, accent) = (ui.ctx(), ui.visuals(), accent(ui));
    let marker = Marker { ui, navigator, grid: status.storage.extent };
    mark_joins(ui, navigator, status.storage.extent);
    if let Some(selection) = editor.selection {
        let moved = if let Some(Drag::Move { grabbed, now }) = pointer.drag {
            now.offset(-grabbed.x, -grabbed.y)
        } else {
            Point::default()
        };
        match &editor.floating {
            // Its cells are about to leave.
            Some(floating) if floating.lifted_from.is_some() => {
                marker.fill(selection, visuals.window_fill.gamma_multiply(0.75))
            }
            _ => {
                marker.fill(selection.shifted(moved), accent.gamma_multiply(0.13));
                marker.outline(selection.shifted(moved), accent);
            }
        }
    }
    if let Some(sighting) = sighting {
        marker.outline(sighting.bounds_at(status.time.timeline.now).padded(2), visuals.text_color());
    }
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
    if let Some(Floating { cells, frame, .. }) = &editor.floating {
        // In a colour that no live cell has.
        marker.fill(*frame, visuals.window_fill.gamma_multiply(0.45));
        if let Some((cells, bounds)) =
            cells.as_ref().and_then(|cells| Some((cells, cells.bounds()?.shifted(frame.corner()))))
        {
            paint_thumbnail(ui, "floating", cells, marker.corners(bounds), visuals.warn_fg_color);
        }
        marker.outline(*frame, visuals.warn_fg_color);
    } else if let Some(cell) = editor
        .cursor
        .filter(|_| editor.awaits_confirming())
        .or(hovered.filter(|_| matches!(editor.tool, Tool::Draw | Tool::Pick)))
    {
        let side = if editor.tool == Tool::Draw { editor.brush } else { 1 };
        marker.outline(Rect::around(cell, side, side), accent);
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
    /// Clockwise from the top left.
    fn corners(&self, rect: Rect) -> [egui::Pos2; 4] {
        let (first, end) = (rect.corner(), rect.end());
        [first, Point::new(end.x, first.y), end, Point::new(first.x, end.y)]
            .map(|cell| self.navigator.corner_of(cell, self.ui.ctx()))
    }

    /// The part of each repeat that is in view.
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

    fn outline(&self, rect: Rect, colour: egui::Color32) {
        for stroke in [Stroke::new(3.0, self.ui.visuals().window_fill), Stroke::new(1.5, colour)] {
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
