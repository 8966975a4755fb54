//! What the pointer does on the grid. It reads every event, so that a quick stroke loses no part.

use egui::{Context, Event, MouseWheelUnit, PointerButton, Pos2};

use super::editor::Editor;
use super::navigator::Navigator;
use crate::app::commands::{Action, Actions, ExploreAction, Tool};
use crate::life::{Grid, Point, Rect};
use crate::runner::{Ink, Query, Request};

/// Three notches of the wheel double the zoom.
const DOUBLINGS_PER_NOTCH: f64 = 1.0 / 3.0;
const DOUBLINGS_PER_POINT: f64 = 1.0 / 150.0;
/// A press that moves further is a drag.
const CLICK_PIXELS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Drag {
    Pan {
        last: [f64; 2],
    },
    Paint {
        last: Point,
        ink: Ink,
    },
    Select {
        anchor: Point,
    },
    /// Moves a selection, which is put down where the drag ends.
    Move {
        grabbed: Point,
    },
    /// Moves a selection that is floating already, and leaves it floating.
    Carry {
        from_corner: Point,
    },
}

/// This many points at the edge of a pane belong to the handle that resizes the side panel.
const EDGE: f32 = 4.0;

/// The pixel of the pane at a place, unless that is elsewhere or a control is in the way.
pub(super) fn on_the_cells(context: &Context, position: Pos2, navigator: &Navigator) -> Option<[f64; 2]> {
    let is_free = !egui::Popup::is_any_open(context)
        && context.layer_id_at(position).is_none_or(|layer| layer.order == egui::Order::Background);
    let pane = navigator.pane(context);
    (is_free && pane.with_max_x(pane.max.x - EDGE).contains(position)).then(|| navigator.pixel_at(position, context))
}

#[derive(Default)]
pub(crate) struct Pointer {
    pub drag: Option<Drag>,

    /// Where a press with the pan tool was, until the pointer has moved too far for a click.
    clicked: Option<[f64; 2]>,
}

/// What the pointer works on.
pub(crate) struct PointerTargets<'a> {
    pub navigator: &'a mut Navigator,
    pub editor: &'a mut Editor,
    pub grid: Grid,
    pub actions: &'a mut Actions,
}

impl Pointer {
    /// The cell under the pointer, unless a control is in the way.
    pub fn hovered_cell(&self, context: &Context, navigator: &Navigator) -> Option<Point> {
        let position = context.pointer_hover_pos()?;
        let pixel = if self.drag.is_some() {
            Some(navigator.pixel_at(position, context))
        } else {
            on_the_cells(context, position, navigator)
        };
        pixel.map(|pixel| navigator.cell_at(pixel))
    }

    /// Handles an event, and returns whether it was a press or a scroll on the grid.
    pub fn take(&mut self, event: &Event, context: &Context, targets: &mut PointerTargets) -> bool {
        let hovered = context.pointer_hover_pos().and_then(|at| on_the_cells(context, at, targets.navigator));
        match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if self.drag.is_none()
                    && let Some(pixel) = on_the_cells(context, pos, targets.navigator) =>
            {
                self.drag = self.press(pixel, button, modifiers, targets);
                return true;
            }
            Event::MouseWheel { unit, delta, .. } if hovered.is_some() => {
                let doublings = if unit == MouseWheelUnit::Point { DOUBLINGS_PER_POINT } else { DOUBLINGS_PER_NOTCH };
                targets.navigator.zoom_by((f64::from(delta.y) * doublings).exp2(), hovered);
                return true;
            }
            Event::PointerMoved(pos) => {
                let paste = targets.editor.floating.as_mut().filter(|floating| floating.lifted_from.is_none());
                if let Some((paste, pixel)) = paste.zip(on_the_cells(context, pos, targets.navigator)) {
                    paste.centre_on(targets.navigator.cell_at(pixel));
                }
                self.drag_to(targets.navigator.pixel_at(pos, context), targets)
            }
            Event::PointerButton { pressed: false, .. } | Event::WindowFocused(false) => self.release(targets),
            Event::Zoom(factor) if hovered.is_some() && factor.is_normal() => {
                targets.navigator.zoom_by(factor.into(), hovered)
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
        targets: &mut PointerTargets,
    ) -> Option<Drag> {
        let cell = targets.navigator.cell_at(pixel);
        let editor = &mut *targets.editor;
        if button != PointerButton::Primary {
            return Some(Drag::Pan { last: pixel });
        }
        editor.cursor = None;
        if let Some(floating) =
            editor.floating.as_ref().filter(|floating| floating.lifted_from.is_some() && floating.frame.holds(cell))
        {
            return Some(Drag::Carry { from_corner: cell.offset(-floating.frame.x, -floating.frame.y) });
        } else if let Some(floating) = &mut editor.floating {
            if floating.lifted_from.is_none() {
                floating.centre_on(cell);
            }
            editor.place(modifiers.shift, targets.grid, targets.actions);
            return None;
        } else if editor.tool == Tool::Pick || (editor.tool == Tool::Draw && modifiers.alt) {
            targets.actions.ask(Request::Query(Query::Pick(cell)));
            return None;
        }
        Some(match editor.tool {
            Tool::Pan => {
                self.clicked = Some(pixel);
                Drag::Pan { last: pixel }
            }
            Tool::Draw | Tool::Pick => {
                Drag::Paint { last: cell, ink: editor.begin_line(cell, modifiers.shift, targets.actions) }
            }
            Tool::Select if editor.is_selected(cell, targets.grid) => Drag::Move { grabbed: cell },
            Tool::Select => {
                editor.selection = None;
                Drag::Select { anchor: cell }
            }
        })
    }

    fn drag_to(&mut self, pixel: [f64; 2], targets: &mut PointerTargets) {
        let cell = targets.navigator.cell_at(pixel);
        self.clicked.take_if(|from| (from[0] - pixel[0]).hypot(from[1] - pixel[1]) > CLICK_PIXELS);
        match &mut self.drag {
            Some(Drag::Pan { last }) => {
                let last = std::mem::replace(last, pixel);
                targets.navigator.pan([last[0] - pixel[0], last[1] - pixel[1]]);
            }
            Some(Drag::Paint { last, ink }) if *last != cell => {
                targets.editor.extend_line(*ink, [std::mem::replace(last, cell), cell], targets.actions)
            }
            Some(Drag::Select { anchor }) => {
                targets.editor.selection = targets.grid.possible_part(Rect::spanning(*anchor, cell))
            }
            Some(Drag::Move { grabbed }) if let Some(rect) = targets.editor.selection => {
                if targets.editor.floating.is_none() && cell != *grabbed {
                    targets.editor.lift(rect, targets.actions);
                }
                if let Some(floating) = &mut targets.editor.floating {
                    floating.move_to(rect.corner().offset(cell.x - grabbed.x, cell.y - grabbed.y));
                }
            }
            Some(Drag::Carry { from_corner }) if let Some(floating) = &mut targets.editor.floating => {
                floating.move_to(cell.offset(-from_corner.x, -from_corner.y))
            }
            _ => {}
        }
    }

    fn release(&mut self, targets: &mut PointerTargets) {
        if let Some(pixel) = self.clicked.take() {
            targets.actions.push(Action::Explore(ExploreAction::IdentifyAt(targets.navigator.cell_at(pixel))));
        }
        if let Some(Drag::Move { .. }) = self.drag.take() {
            targets.editor.floating.take_if(|floating| floating.lifted_from == Some(floating.frame));
            targets.editor.place(false, targets.grid, targets.actions);
            targets.editor.floating = None;
        }
    }
}
