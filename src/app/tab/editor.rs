//! The tool, the selection and the floating paste, and what can be done with them.

use std::sync::Arc;

use super::floating::Floating;
use crate::app::commands::{Action, Actions, EditAction, Stencil, Tool};
use crate::engine::WorldInfo;
use crate::life::{Cells, Density, Grid, GridSize, Point, Rect, Rule, Soup, Stroke, Transform};
use crate::runner::{EditRequest, ForecastRequest, Ink, Line, PasteMode, Query, Request, Status};
use crate::world::Change;

/// Long enough for a glider to go sixty cells.
const USUAL_FORESIGHT: u64 = 240;

pub(crate) struct Editor {
    pub tool: Tool,
    /// The side of the brush, in cells.
    pub brush: u16,
    /// The state that the brush draws.
    pub state: u8,
    pub mode: PasteMode,
    pub selection: Option<Rect>,
    pub floating: Option<Floating>,
    /// The cell that the keyboard works on, once an arrow has been pressed.
    pub cursor: Option<Point>,
    pub shows_ghost: bool,
    /// How many generations ahead the ghost is.
    pub foresight: u64,
    forecast_request: Option<Arc<ForecastRequest>>,
    /// The world's grid, rule and generation in the last frame.
    world: WorldInfo,
    /// How many lines have been begun.
    lines: u64,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            tool: Tool::Pan,
            brush: 1,
            state: 1,
            mode: PasteMode::Or,
            selection: None,
            floating: None,
            cursor: None,
            shows_ghost: true,
            foresight: USUAL_FORESIGHT,
            forecast_request: None,
            world: WorldInfo { grid: Grid::torus(GridSize::ONE), rule: Rule::life(), generation: 0 },
            lines: 0,
        }
    }
}

impl Editor {
    /// Carries out an editing action. A random fill takes `density`.
    pub fn act(&mut self, edit_action: EditAction, density: Density, status: &Status, actions: &mut Actions) {
        match (edit_action, self.selection) {
            (EditAction::UseTool(tool), _) => {
                self.tool = tool;
                self.cursor.take_if(|_| tool == Tool::Pan);
            }
            (EditAction::NextMode, _) => {
                self.mode = self.mode.next();
                if self.floating.is_none() {
                    actions
                        .push(Action::ShowNote(format!("The paste mode is {}.", PasteMode::ALL[self.mode as usize].1)));
                }
            }
            (EditAction::ToggleGhost, _) => self.shows_ghost ^= true,
            (EditAction::NextState(step), _) => {
                self.tool = Tool::Draw;
                self.state = ((i16::from(self.state) - 1 + step).rem_euclid(status.rule.states() as i16 - 1) + 1) as u8;
            }

            (EditAction::SelectAll, _) => {
                let count = status.measured.present_count.filter(|_| !status.pace.is_running);
                self.tool = Tool::Select;
                self.selection = count.and_then(|count| count.bounds).or(Some(status.storage.area));
            }
            (EditAction::Transform(transform), _) if let Some(floating) = &mut self.floating => {
                floating.transform(transform).unwrap_or_else(|error| actions.show_error(&error))
            }
            (EditAction::Advance, _) if let Some(floating) = &mut self.floating => {
                floating.advance().unwrap_or_else(|error| actions.show_error(&error))
            }
            (EditAction::Rewind, _) if let Some(floating) = &mut self.floating => {
                floating.rewind().unwrap_or_else(|error| actions.show_error(&error))
            }
            (_, None) => actions.note("Select some cells first, with the select tool (F4)."),
            (EditAction::Lift, Some(rect)) => self.lift(rect, actions),
            (EditAction::Rewind, Some(rect)) => {
                self.lift(rect, actions);
                actions.note("The selection is floating now, so its phase can go both ways.");
            }
            (EditAction::Transform(transform), Some(rect)) if !Transform::suits(status.rule) => {
                actions.ask(Request::Edit(EditRequest::TurnOnLattice(rect, transform)))
            }
            (EditAction::Copy, Some(rect)) => actions.ask(Request::Query(Query::Copy(rect))),
            (EditAction::Cut, Some(rect)) => actions.ask(Request::Edit(EditRequest::Cut(rect))),
            (EditAction::ClearSelection, Some(rect)) => actions.ask(Change::clear(rect)),
            (EditAction::ClearOutside, Some(rect)) => actions.ask(Change::ClearOutside(rect)),
            (EditAction::Shrink, Some(rect)) => actions.ask(Request::Query(Query::ShrinkSelection(rect))),
            (EditAction::Advance, Some(rect)) => actions.ask(Request::Edit(EditRequest::AdvanceSelection(rect))),
            (EditAction::FillSelection, Some(rect)) => {
                actions.ask(Change::Fill { rect, soup: Soup { seed: Soup::random_seed(), density } })
            }
            (EditAction::Transform(transform), Some(rect)) => {
                self.move_selection(Some(transform), transform.frame(rect), status.grid, actions)
            }
        }
    }

    pub fn lift(&mut self, rect: Rect, actions: &mut Actions) {
        self.floating = Some(Floating::lifted(rect, self.world));
        actions.ask(Request::Query(Query::Lift(rect)));
    }

    pub fn paste(&mut self, stencil: Stencil, middle: Point) {
        self.floating = Floating::paste(stencil, middle, self.world);
    }

    /// The paste that the runner should forecast. It is the same `Arc` for as long as nothing about it changes.
    pub fn forecast_request(&mut self) -> Option<Arc<ForecastRequest>> {
        let floating = self.floating.as_ref().filter(|_| self.shows_ghost);
        self.forecast_request = floating.and_then(|floating| {
            let placing = floating.placing(self.mode)?;
            let generations = self.foresight;
            let is_the_same = |asked: &Arc<ForecastRequest>| {
                let old = &asked.placing;
                let new = &placing;
                old.cells.is_copy_of(&new.cells)
                    && (old.frame, old.mode, asked.generations) == (new.frame, new.mode, generations)
            };
            Some(self.forecast_request.take().filter(is_the_same).unwrap_or_else(|| {
                let travellers = floating.with_input.clone().unwrap_or_else(|| placing.cells.clone());
                Arc::new(ForecastRequest { placing, travellers, generations })
            }))
        });
        self.forecast_request.clone()
    }

    /// Takes the selection and its cells to `to`, if the grid has room for them there.
    fn move_selection(&mut self, transform: Option<Transform>, to: Rect, grid: Grid, actions: &mut Actions) {
        if grid.possible_part(to) != Some(to) {
            actions.push(Action::ShowError(format!("the selection would not fit on the {grid} there")));
        } else if let Some(rect) = self.selection.replace(to) {
            actions.ask(Change::Move { rect, transform, to: to.corner() });
        }
    }

    /// Whether a cell, in any repeat of a torus, is selected.
    pub fn is_selected(&self, cell: Point, grid: Grid) -> bool {
        let cell = Rect::new(grid.locate(cell).unwrap_or(cell), 1, 1);
        self.selection
            .is_some_and(|rect| rect.contains(cell) || grid.pieces(rect).iter().any(|piece| piece.rect.contains(cell)))
    }

    /// Lets go of what floats, or else of the selection or the cursor. Returns whether there was any.
    pub fn let_go(&mut self) -> bool {
        self.floating.take().is_some() || self.selection.take().is_some() || self.cursor.take().is_some()
    }

    /// Keeps the selection, the paste and the drawing state within what the world now allows.
    pub fn follow(&mut self, status: &Status) {
        self.world = WorldInfo { grid: status.grid, rule: status.rule, generation: status.time.timeline.now };
        if let Some(floating) = &mut self.floating {
            floating.follow(self.world);
        }
        self.selection = self.selection.and_then(|rect| status.grid.possible_part(rect));
        if u16::from(self.state) >= status.rule.states() {
            self.state = 1;
        }
    }

    /// The cells of a selection that is being moved have been read.
    pub fn take_lifted(&mut self, rect: Rect, cells: Cells) {
        if let Some(floating) = self.floating.as_mut().filter(|floating| floating.lifted_from == Some(rect)) {
            floating.cells.get_or_insert(cells);
        }
    }

    /// Puts what floats into the world. A paste can go on floating, to be placed again.
    pub fn place(&mut self, keeps_it: bool, grid: Grid, actions: &mut Actions) {
        let Some(floating) = self.floating.clone() else { return };
        if grid.possible_part(floating.frame) != Some(floating.frame) {
            return actions.push(Action::ShowError(format!("it would not fit on the {grid} there")));
        }
        if floating.lifted_from.is_some() {
            self.selection = Some(floating.frame);
        }
        self.floating.take_if(|floating| !keeps_it || floating.lifted_from.is_some());
        actions.ask(floating.request(self.mode));
    }

    /// Starts a line, and returns its ink.
    pub fn begin_line(&mut self, cell: Point, erases: bool, actions: &mut Actions) -> Ink {
        let ink = match self.brush {
            _ if erases => Ink::Erase,
            1 => Ink::Toggle(cell),
            _ => Ink::Draw,
        };
        self.lines += 1;
        self.extend_line(ink, [cell; 2], actions);
        ink
    }

    pub fn extend_line(&self, ink: Ink, [from, to]: [Point; 2], actions: &mut Actions) {
        let strokes = vec![Stroke { from, to, brush: self.brush }];
        actions.ask(Request::Edit(EditRequest::Draw(Line { drag: self.lines, ink, state: self.state, strokes })));
    }

    /// Whether Enter places or draws, and so does not play or pause.
    pub fn awaits_confirming(&self) -> bool {
        self.floating.is_some() || (self.cursor.is_some() && self.selection.is_none_or(|_| self.tool != Tool::Select))
    }

    /// Whether the arrows move a paste, a selection or the cursor, and so do not pan.
    pub fn takes_arrows(&self) -> bool {
        self.floating.is_some() || self.selection.is_some() || self.tool != Tool::Pan
    }

    /// Does what an arrow key does. A cursor starts at `middle`. Returns the cell that should stay in view.
    pub fn nudge(
        &mut self,
        by: Point,
        modifiers: egui::Modifiers,
        middle: Point,
        grid: Grid,
        actions: &mut Actions,
    ) -> Point {
        let cursor = self.cursor.unwrap_or(middle);
        if modifiers.shift && self.floating.is_none() && self.tool == Tool::Select {
            self.selection.get_or_insert(Rect::new(cursor, 1, 1));
        }
        match self.selection.filter(|_| self.floating.is_none() && !matches!(self.tool, Tool::Draw | Tool::Pick)) {
            Some(rect) if modifiers.shift => {
                let resized = Rect::new(rect.corner(), (rect.width + by.x).max(1), (rect.height + by.y).max(1));
                self.selection = grid.possible_part(resized);
                return resized.end();
            }
            Some(rect) if modifiers.alt => return self.selection.insert(rect.shifted(by)).middle(),
            Some(rect) => self.lift(rect, actions),
            None => {}
        }
        match &mut self.floating {
            Some(floating) => {
                floating.nudge(by);
                floating.frame.middle()
            }
            None => *self.cursor.insert(cursor.offset(by.x, by.y)),
        }
    }

    /// Takes the top-left corner of what floats to a cell, or else the cursor.
    pub fn go_to(&mut self, cell: Point) {
        match &mut self.floating {
            Some(floating) => floating.move_to(cell),
            None => self.cursor = (self.tool != Tool::Pan).then_some(cell),
        }
    }

    /// Places what floats, or acts on the cell under the cursor.
    pub fn confirm(&mut self, has_shift: bool, grid: Grid, actions: &mut Actions) {
        match (self.cursor, self.tool) {
            _ if self.floating.is_some() => self.place(has_shift, grid, actions),
            (Some(cell), Tool::Draw) => _ = self.begin_line(cell, has_shift, actions),
            (Some(cell), Tool::Pick) => actions.ask(Request::Query(Query::Pick(cell))),
            (Some(cell), Tool::Select) => self.selection = grid.possible_part(Rect::new(cell, 1, 1)),
            _ => {}
        }
    }
}

/// How far an arrow key moves something, with the modifiers that were held.
pub(crate) fn arrow_of(event: &egui::Event) -> Option<(Point, egui::Modifiers)> {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    let &egui::Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let arrows = [(ArrowLeft, -1, 0), (ArrowRight, 1, 0), (ArrowUp, 0, -1), (ArrowDown, 0, 1)];
    let (_, x, y) = arrows.into_iter().find(|(arrow, ..)| *arrow == key)?;
    let cells = if modifiers.command { 10 } else { 1 };
    Some((Point::new(x * cells, y * cells), modifiers))
}
