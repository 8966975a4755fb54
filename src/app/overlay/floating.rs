//! Cells that are being placed by hand: a paste, or a selection that is being moved.

use anyhow::Result;

use crate::life::{Cells, Point, Rect, Rule, Transform};
use crate::runner::{EditRequest, PasteMode, Placing, Request, advanced};
use crate::world::Change;

#[derive(Clone)]
pub(super) struct Floating {
    /// Counted from the frame's corner. Those of a selection are read only after it has begun to move.
    pub cells: Option<Cells>,
    pub frame: Rect,
    pub lifted_from: Option<Rect>,
    is_altered: bool,
}

impl Floating {
    /// The cells are trimmed. `None` if there are none.
    pub fn paste(cells: Cells, middle: Point) -> Option<Self> {
        let bounds = cells.bounds()?;
        Some(Self {
            cells: Some(cells),
            frame: Rect::around(middle, bounds.width, bounds.height),
            lifted_from: None,
            is_altered: false,
        })
    }

    pub fn lifted(rect: Rect) -> Self {
        Self { cells: None, frame: rect, lifted_from: Some(rect), is_altered: false }
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.frame = Rect::around(cell, self.frame.width, self.frame.height);
    }

    pub fn transform(&mut self, transform: Transform) -> Result<()> {
        if let Some(cells) = &mut self.cells {
            *cells = cells.transformed(transform, self.frame)?;
            self.frame = transform.frame(self.frame);
            self.is_altered = true;
        }
        Ok(())
    }

    /// By one generation.
    pub fn advance(&mut self, rule: Rule) -> Result<()> {
        let Some(cells) = &mut self.cells else { return Ok(()) };
        let (next, frame) = advanced(cells, self.frame, rule)?;
        // A paste has no frame but its bounds.
        (*cells, self.frame) = match next.bounds().filter(|_| self.lifted_from.is_none()) {
            Some(bounds) => (next.trimmed()?, bounds.shifted(frame.corner())),
            None => (next, frame),
        };
        self.is_altered = true;
        Ok(())
    }

    /// What puts it into the world.
    pub fn request(self, mode: PasteMode) -> Request {
        let Self { cells, frame, lifted_from, is_altered } = self;
        match (cells, lifted_from) {
            (Some(cells), None) if mode == PasteMode::Or => Change::paste(cells, frame.corner()).into(),
            (Some(cells), _) if mode != PasteMode::Or || is_altered => {
                Request::Edit(EditRequest::Place(Placing { cells, frame, mode, lifted_from }))
            }
            _ => Change::Move { rect: lifted_from.unwrap_or(frame), transform: None, to: frame.corner() }.into(),
        }
    }
}
