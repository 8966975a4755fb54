//! What the pointer does on the grid. It reads every event, so that a quick stroke loses no part.

use egui::{Context, Event, MouseWheelUnit, PointerButton, Pos2};

use super::Overlay;
use crate::life::{Edges, Grid, MAX_SIDE, Pattern, Point, Rect, Stroke};
use crate::runner::{Ink, Request, Status};
use crate::world::Change;

/// Three notches of the wheel double the zoom.
const DOUBLINGS_PER_NOTCH: f64 = 1.0 / 3.0;
const DOUBLINGS_PER_POINT: f64 = 1.0 / 150.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Pan,
    Draw,
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drag {
    Pan { last: [f64; 2] },
    Paint { last: Point },
    Select { anchor: Point },
    Move { grabbed: Point, now: Point },
}

/// egui counts in points, and the camera in physical pixels.
pub(super) fn pixel(context: &Context, position: Pos2) -> [f64; 2] {
    // The nudge undoes the rounding of the division that made points of whole pixels.
    [position.x, position.y].map(|along| f64::from(along) * f64::from(context.pixels_per_point()) + 1e-3)
}

fn is_on_the_grid(context: &Context, position: Pos2) -> bool {
    !context.any_popup_open()
        && context.layer_id_at(position).is_none_or(|layer| layer.order == egui::Order::Background)
}

/// Where a floating pattern lies when the pointer is on `cell`.
pub(super) fn floating_rect(pattern: &Pattern, cell: Point) -> Option<Rect> {
    pattern.bounds().map(|bounds| Rect::around(cell, bounds.width, bounds.height))
}

/// The part of a rectangle that can be selected. An open plane has cells beyond its grid.
pub(super) fn selectable(rect: Rect, grid: Grid) -> Option<Rect> {
    if grid.edges == Edges::Open {
        rect.intersection(Rect::around(Point::default(), MAX_SIDE, MAX_SIDE))
    } else {
        grid.clip(rect)
    }
}

/// Whether a cell, in any repeat of a torus, is in a rectangle.
pub(super) fn is_inside(cell: Point, rect: Rect, grid: Grid) -> bool {
    let cell = Rect::new(grid.locate(cell).unwrap_or(cell), 1, 1);
    rect.contains(cell) || grid.pieces(rect).iter().any(|piece| piece.rect.contains(cell))
}

impl Overlay {
    /// The cell under the pointer, unless a control is in the way.
    pub(super) fn hovered_cell(&self, context: &Context) -> Option<Point> {
        let position = context.pointer_hover_pos().filter(|&at| self.drag.is_some() || is_on_the_grid(context, at))?;
        Some(self.navigator.cell_at(pixel(context, position)))
    }

    pub(super) fn use_pointer(&mut self, event: Event, context: &Context, status: &Status) {
        let hovered =
            context.pointer_hover_pos().filter(|&at| is_on_the_grid(context, at)).map(|at| pixel(context, at));
        match event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if self.drag.is_none() && is_on_the_grid(context, pos) =>
            {
                self.notices.shows_hint = false;
                self.drag = self.press(pixel(context, pos), button, modifiers.shift, status.grid);
            }
            Event::PointerMoved(pos) => self.drag_to(pixel(context, pos), status.grid),
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => self.release(status),
            Event::MouseWheel { unit, delta, .. } if hovered.is_some() => {
                let doublings = if unit == MouseWheelUnit::Point { DOUBLINGS_PER_POINT } else { DOUBLINGS_PER_NOTCH };
                self.navigator.zoom_by((f64::from(delta.y) * doublings).exp2(), hovered);
                self.notices.shows_hint = false;
            }
            Event::Zoom(factor) if hovered.is_some() && factor.is_normal() => {
                self.navigator.zoom_by(factor.into(), hovered)
            }
            _ => {}
        }
    }

    fn press(&mut self, pixel: [f64; 2], button: PointerButton, has_shift: bool, grid: Grid) -> Option<Drag> {
        let cell = self.navigator.cell_at(pixel);
        if button != PointerButton::Primary {
            return Some(Drag::Pan { last: pixel });
        }
        if let Some(pattern) = if has_shift { self.floating.clone() } else { self.floating.take() } {
            let at = floating_rect(&pattern, cell)?.corner();
            self.ask(Change::Paste { pattern, at });
            return None;
        }
        Some(match self.tool {
            Tool::Pan => Drag::Pan { last: pixel },
            Tool::Draw => {
                let ink = if has_shift {
                    Ink::Erase
                } else if self.brush == 1 {
                    Ink::Toggle
                } else {
                    Ink::Draw
                };
                self.ask(Request::Paint(Stroke { from: cell, to: cell, brush: self.brush }, Some(ink)));
                Drag::Paint { last: cell }
            }
            Tool::Select if self.selection.is_some_and(|rect| is_inside(cell, rect, grid)) => {
                Drag::Move { grabbed: cell, now: cell }
            }
            Tool::Select => {
                self.selection = None;
                Drag::Select { anchor: cell }
            }
        })
    }

    fn drag_to(&mut self, pixel: [f64; 2], grid: Grid) {
        let cell = self.navigator.cell_at(pixel);
        match &mut self.drag {
            Some(Drag::Pan { last }) => {
                let last = std::mem::replace(last, pixel);
                self.navigator.pan([last[0] - pixel[0], last[1] - pixel[1]]);
            }
            Some(Drag::Paint { last }) if *last != cell => {
                let stroke = Stroke { from: std::mem::replace(last, cell), to: cell, brush: self.brush };
                self.ask(Request::Paint(stroke, None));
            }
            Some(Drag::Select { anchor }) => {
                let rect = Rect::spanning(*anchor, cell);
                self.selection = selectable(rect, grid);
            }
            Some(Drag::Move { now, .. }) => *now = cell,
            _ => {}
        }
    }

    fn release(&mut self, status: &Status) {
        if let (Some(Drag::Move { grabbed, now }), Some(rect)) = (self.drag.take(), self.selection)
            && grabbed != now
        {
            let to = rect.shifted(now.offset(-grabbed.x, -grabbed.y));
            self.move_selection(rect, None, to, status);
        }
    }
}
