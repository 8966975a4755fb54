//! What is drawn over the cells: the selection, the brush and the floating paste.

use egui::{CursorIcon, Stroke, StrokeKind, Ui};

use super::pointer::{Drag, Tool, floating_rect, is_inside};
use super::{Overlay, style, thumbnail};
use crate::life::{Grid, Point, Rect};
use crate::runner::Status;

impl Overlay {
    pub(super) fn mark_the_grid(&self, ui: &Ui, status: &Status) {
        let (context, painter, accent) = (ui.ctx(), ui.painter(), style::accent(ui));
        let outline = |rect: egui::Rect| {
            painter.rect_stroke(rect, 0.0, Stroke::new(3.0, ui.visuals().window_fill), StrokeKind::Outside);
            painter.rect_stroke(rect, 0.0, Stroke::new(1.5, accent), StrokeKind::Outside);
        };
        if let Some(selection) = self.selection {
            let moved = if let Some(Drag::Move { grabbed, now }) = self.drag {
                now.offset(-grabbed.x, -grabbed.y)
            } else {
                Point::default()
            };
            for repeat in repeats(selection.shifted(moved), self.navigator.middle(), status.grid) {
                let rect = self.on_screen(repeat, ui).intersect(ui.clip_rect().expand(8.0));
                if rect.is_positive() {
                    painter.rect_filled(rect, 0.0, accent.gamma_multiply(0.13));
                    outline(rect);
                }
            }
        }

        let Some(cell) = self.hovered_cell(context) else { return };
        if let Some((pattern, rect)) =
            self.floating.as_ref().and_then(|pattern| Some((pattern, floating_rect(pattern, cell)?)))
        {
            let rect = self.on_screen(rect, ui);
            painter.rect_filled(rect, 0.0, ui.visuals().window_fill.gamma_multiply(0.6));
            thumbnail::paint(ui, "floating", pattern, rect, accent);
            outline(rect);
        } else if self.tool == Tool::Draw {
            outline(self.on_screen(Rect::around(cell, self.brush.into(), self.brush.into()), ui));
        }
        context.set_cursor_icon(match (self.drag, self.tool) {
            (Some(Drag::Pan { .. }), _) => CursorIcon::Grabbing,
            _ if self.floating.is_some() => CursorIcon::Crosshair,
            (_, Tool::Pan) => CursorIcon::Grab,
            (_, Tool::Select) if self.selection.is_some_and(|rect| is_inside(cell, rect, status.grid)) => {
                CursorIcon::Move
            }
            _ => CursorIcon::Crosshair,
        });
    }

    fn on_screen(&self, rect: Rect, ui: &Ui) -> egui::Rect {
        let point = |cell| {
            self.navigator.camera.pixel_of(cell, self.navigator.view).map(|along| along as f32 / ui.pixels_per_point())
        };
        egui::Rect::from_min_max(point(rect.corner()).into(), point(rect.end()).into())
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
