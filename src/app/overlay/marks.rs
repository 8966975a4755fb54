//! What is drawn over the cells: the selection, what was identified, the brush and the floating paste.

use egui::{CursorIcon, Stroke, StrokeKind, Ui};

use super::action::Tool;
use super::editor::{Editor, floating_rect};
use super::navigator::Navigator;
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
    let (context, painter, accent) = (ui.ctx(), ui.painter(), accent(ui));
    let outline = |rect: egui::Rect| {
        painter.rect_stroke(rect, 0.0, Stroke::new(3.0, ui.visuals().window_fill), StrokeKind::Outside);
        painter.rect_stroke(rect, 0.0, Stroke::new(1.5, accent), StrokeKind::Outside);
    };
    if let Some(selection) = editor.selection {
        let moved = if let Some(Drag::Move { grabbed, now }) = pointer.drag {
            now.offset(-grabbed.x, -grabbed.y)
        } else {
            Point::default()
        };
        for repeat in repeats(selection.shifted(moved), navigator.middle(), status.extent) {
            let rect = on_screen(repeat, navigator, ui).intersect(ui.clip_rect().expand(8.0));
            if rect.is_positive() {
                painter.rect_filled(rect, 0.0, accent.gamma_multiply(0.13));
                outline(rect);
            }
        }
    }

    if let Some(sighting) = sighting {
        for repeat in repeats(sighting.bounds_at(status.timeline.now).padded(2), navigator.middle(), status.extent) {
            let rect = on_screen(repeat, navigator, ui).expand(2.0).intersect(ui.clip_rect().expand(8.0));
            if rect.is_positive() {
                painter.rect_stroke(rect, 6.0, Stroke::new(1.0, ui.visuals().text_color()), StrokeKind::Outside);
            }
        }
    }

    let Some(cell) = pointer.hovered_cell(context, navigator) else { return };
    if let Some((pattern, rect)) =
        editor.floating.as_ref().and_then(|pattern| Some((pattern, floating_rect(pattern, cell)?)))
    {
        let rect = on_screen(rect, navigator, ui);
        painter.rect_filled(rect, 0.0, ui.visuals().window_fill.gamma_multiply(0.6));
        paint_thumbnail(ui, "floating", pattern, rect, accent);
        outline(rect);
    } else if editor.tool == Tool::Draw {
        outline(on_screen(Rect::around(cell, editor.brush, editor.brush), navigator, ui));
    }
    context.set_cursor_icon(match (pointer.drag, editor.tool) {
        (Some(Drag::Pan { .. }), _) => CursorIcon::Grabbing,
        _ if editor.floating.is_some() => CursorIcon::Crosshair,
        (_, Tool::Pan) => CursorIcon::Grab,
        (_, Tool::Select) if editor.is_selected(cell, status.grid) => CursorIcon::Move,
        _ => CursorIcon::Crosshair,
    });
}

fn on_screen(rect: Rect, navigator: &Navigator, ui: &Ui) -> egui::Rect {
    let point =
        |cell| navigator.camera.pixel_of(cell, navigator.view).map(|along| along as f32 / ui.pixels_per_point());
    egui::Rect::from_min_max(point(rect.corner()).into(), point(rect.end()).into())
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
