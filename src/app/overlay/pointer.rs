//! What the pointer does on the grid. It reads every event, so that a quick stroke loses no part.

use egui::{Context, Event, MouseWheelUnit, PointerButton, Pos2};

use super::action::{Action, Exploring, Tool};
use super::editor::{Editor, selectable};
use super::navigator::Navigator;
use super::wiring::Actions;
use crate::life::{Grid, Point, Rect};
use crate::runner::{Ink, Query, Request};

/// Three notches of the wheel double the zoom.
const DOUBLINGS_PER_NOTCH: f64 = 1.0 / 3.0;
const DOUBLINGS_PER_POINT: f64 = 1.0 / 150.0;
/// A press that moves further is a drag.
const CLICK_PIXELS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drag {
    Pan { last: [f64; 2] },
    Paint { last: Point, ink: Ink },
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

#[derive(Default)]
pub(super) struct Pointer {
    pub drag: Option<Drag>,

    /// Where a press with the pan tool was, until the pointer has moved too far for a click.
    clicked: Option<[f64; 2]>,
}

/// What the pointer works on.
pub(super) struct Reach<'a> {
    pub navigator: &'a mut Navigator,
    pub editor: &'a mut Editor,
    pub grid: Grid,
    pub actions: &'a mut Actions,
}

impl Pointer {
    /// The cell under the pointer, unless a control is in the way.
    pub fn hovered_cell(&self, context: &Context, navigator: &Navigator) -> Option<Point> {
        let position = context.pointer_hover_pos().filter(|&at| self.drag.is_some() || is_on_the_grid(context, at))?;
        Some(navigator.cell_at(pixel(context, position)))
    }

    /// Returns whether the event was a press or a scroll on the grid.
    pub fn take(&mut self, event: &Event, context: &Context, reach: &mut Reach) -> bool {
        let hovered =
            context.pointer_hover_pos().filter(|&at| is_on_the_grid(context, at)).map(|at| pixel(context, at));
        match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if self.drag.is_none() && is_on_the_grid(context, pos) =>
            {
                self.drag = self.press(pixel(context, pos), button, modifiers, reach);
                return true;
            }
            Event::MouseWheel { unit, delta, .. } if hovered.is_some() => {
                let doublings = if unit == MouseWheelUnit::Point { DOUBLINGS_PER_POINT } else { DOUBLINGS_PER_NOTCH };
                reach.navigator.zoom_by((f64::from(delta.y) * doublings).exp2(), hovered);
                return true;
            }
            Event::PointerMoved(pos) => {
                let paste = reach
                    .editor
                    .floating
                    .as_mut()
                    .filter(|floating| floating.lifted_from.is_none() && is_on_the_grid(context, pos));
                if let Some(paste) = paste {
                    paste.centre_on(reach.navigator.cell_at(pixel(context, pos)));
                }
                self.drag_to(pixel(context, pos), reach)
            }
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => self.release(reach),
            Event::Zoom(factor) if hovered.is_some() && factor.is_normal() => {
                reach.navigator.zoom_by(factor.into(), hovered)
            }
            _ => {}
        }
        false
    }

    fn press(
        &mut self,
        pixel: [f64; 2],
        button: PointerButton,
        modifiers: egui::Modifiers,
        reach: &mut Reach,
    ) -> Option<Drag> {
        let (cell, editor) = (reach.navigator.cell_at(pixel), &mut *reach.editor);
        if button != PointerButton::Primary {
            return Some(Drag::Pan { last: pixel });
        }
        editor.cursor = None;
        if let Some(floating) = &mut editor.floating {
            if floating.lifted_from.is_none() {
                floating.centre_on(cell);
            }
            editor.place(modifiers.shift, reach.grid, reach.actions);
            return None;
        } else if editor.tool == Tool::Pick || (editor.tool == Tool::Draw && modifiers.alt) {
            reach.actions.ask(Request::Query(Query::Pick(cell)));
            return None;
        }
        Some(match editor.tool {
            Tool::Pan => {
                self.clicked = Some(pixel);
                Drag::Pan { last: pixel }
            }
            Tool::Draw | Tool::Pick => {
                Drag::Paint { last: cell, ink: editor.begin_line(cell, modifiers.shift, reach.actions) }
            }
            Tool::Select if editor.is_selected(cell, reach.grid) => Drag::Move { grabbed: cell, now: cell },
            Tool::Select => {
                editor.selection = None;
                Drag::Select { anchor: cell }
            }
        })
    }

    fn drag_to(&mut self, pixel: [f64; 2], reach: &mut Reach) {
        let cell = reach.navigator.cell_at(pixel);
        self.clicked.take_if(|from| (from[0] - pixel[0]).hypot(from[1] - pixel[1]) > CLICK_PIXELS);
        match &mut self.drag {
            Some(Drag::Pan { last }) => {
                let last = std::mem::replace(last, pixel);
                reach.navigator.pan([last[0] - pixel[0], last[1] - pixel[1]]);
            }
            Some(Drag::Paint { last, ink }) if *last != cell => {
                reach.editor.extend_line(*ink, [std::mem::replace(last, cell), cell], reach.actions)
            }
            Some(Drag::Select { anchor }) => {
                reach.editor.selection = selectable(Rect::spanning(*anchor, cell), reach.grid)
            }
            Some(Drag::Move { now, .. }) => *now = cell,
            _ => {}
        }
    }

    fn release(&mut self, reach: &mut Reach) {
        if let Some(pixel) = self.clicked.take() {
            reach.actions.push(Action::Explore(Exploring::IdentifyAt(reach.navigator.cell_at(pixel))));
        }
        if let (Some(Drag::Move { grabbed, now }), Some(rect)) = (self.drag.take(), reach.editor.selection)
            && grabbed != now
        {
            let to = rect.shifted(now.offset(-grabbed.x, -grabbed.y));
            reach.editor.move_selection(None, to, reach.grid, reach.actions);
        }
    }
}
