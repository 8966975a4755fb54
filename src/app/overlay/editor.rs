//! The tool, the selection and the floating paste, and what can be done with them.

use super::action::{Action, Editing, Tool};
use super::wiring::Actions;
use crate::life::{Cells, Density, Grid, Point, Rect, Soup, Transform};
use crate::runner::{Request, Status};
use crate::world::Change;

pub(super) struct Editor {
    pub tool: Tool,
    /// The side of the brush, in cells.
    pub brush: u16,
    pub selection: Option<Rect>,
    pub floating: Option<Cells>,
}

impl Default for Editor {
    fn default() -> Self {
        Self { tool: Tool::Pan, brush: 1, selection: None, floating: None }
    }
}

impl Editor {
    /// A fill takes `density`.
    pub fn act(&mut self, editing: Editing, density: Density, status: &Status, actions: &mut Actions) {
        match (editing, self.selection) {
            (Editing::UseTool(tool), _) => self.tool = tool,
            (Editing::SelectAll, _) => {
                let living = if status.is_running { None } else { status.count.and_then(|count| count.bounds) };
                self.tool = Tool::Select;
                self.selection = living.or(Some(status.area));
            }
            (Editing::Transform(transform), _) if self.floating.is_some() => self.transform_floating(transform),
            (_, None) => actions.push(Action::ShowNote("Select some cells first: F4, then drag.".to_owned())),
            (Editing::Copy, Some(rect)) => actions.ask(Request::Copy(rect)),
            (Editing::Cut, Some(rect)) => actions.ask(Request::Cut(rect)),
            (Editing::ClearSelection, Some(rect)) => actions.ask(Change::clear(rect)),
            (Editing::FillSelection, Some(rect)) => {
                actions.ask(Change::Fill { rect, soup: Soup { seed: Soup::random_seed(), density } })
            }
            (Editing::Transform(transform), Some(rect)) => {
                self.move_selection(Some(transform), transform.frame(rect), status.grid, actions)
            }
        }
    }

    /// Takes the selection and its cells to `to`, if the grid has room for them there.
    pub fn move_selection(&mut self, transform: Option<Transform>, to: Rect, grid: Grid, actions: &mut Actions) {
        if selectable(to, grid) != Some(to) {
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

    /// Lets go of the floating paste, or else of the selection. Returns whether there was either.
    pub fn let_go(&mut self) -> bool {
        self.floating.take().is_some() || self.selection.take().is_some()
    }

    fn transform_floating(&mut self, transform: Transform) {
        if let Some(pattern) = &mut self.floating
            && let Some(bounds) = pattern.bounds()
            && let Ok(transformed) = pattern.transformed(transform, bounds)
        {
            *pattern = transformed;
        }
    }
}

/// The part of a rectangle that can be selected.
pub(super) fn selectable(rect: Rect, grid: Grid) -> Option<Rect> {
    grid.possible_part(rect)
}

/// Where a floating pattern lies when the pointer is on `cell`.
pub(super) fn floating_rect(pattern: &Cells, cell: Point) -> Option<Rect> {
    pattern.bounds().map(|bounds| Rect::around(cell, bounds.width, bounds.height))
}
