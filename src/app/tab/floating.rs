//! Cells that are being placed by hand: a paste, or a selection that is being moved.

use anyhow::{Context, Result, ensure};

use crate::analysis::previous_phase;
use crate::app::commands::Stencil;
use crate::life::{CellList, Cells, MAX_SIDE, Point, Rect, Rule, Transform};
use crate::runner::{EditRequest, PasteMode, Placing, Request, advanced, turned_as_hexagons};
use crate::world::Change;

/// Of the phases that are remembered, to go back to.
const MOST_REMEMBERED_BYTES: usize = 16 << 20;
const MOST_REWOUND_CELLS: u128 = 20_000;

#[derive(Clone)]
pub(crate) struct Floating {
    /// Counted from the frame's corner. Those of a selection are read only after it has begun to move.
    pub cells: Option<Cells>,
    /// See [`Stencil`].
    pub with_input: Option<Cells>,
    pub frame: Rect,
    pub lifted_from: Option<Rect>,
    /// The generations by which it has been taken on, or back.
    pub phase: i64,
    is_altered: bool,
    /// The latest last, each with its frame as seen from the corner of the next.
    earlier: Vec<(Cells, Rect)>,
}

impl Floating {
    /// `None` if it has no cells.
    pub fn paste(Stencil { cells, with_input }: Stencil, middle: Point) -> Option<Self> {
        let bounds = with_input.as_ref().unwrap_or(&cells).bounds()?;
        let frame = Rect::around(middle, bounds.width, bounds.height);
        Some(Self { cells: Some(cells), with_input, lifted_from: None, ..Self::lifted(frame) })
    }

    pub fn lifted(frame: Rect) -> Self {
        let earlier = Vec::new();
        Self { cells: None, with_input: None, frame, lifted_from: Some(frame), phase: 0, is_altered: false, earlier }
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.frame = Rect::around(cell, self.frame.width, self.frame.height);
    }

    pub fn transform(&mut self, transform: Transform, rule: Rule) -> Result<()> {
        let Some(cells) = &mut self.cells else { return Ok(()) };
        if rule.is_hexagonal() {
            (*cells, self.frame) = turned_as_hexagons(cells, self.frame, transform)?;
            self.with_input = None;
        } else {
            *cells = cells.transformed(transform, self.frame)?;
            self.with_input = self.with_input.as_ref().and_then(|all| all.transformed(transform, self.frame).ok());
            self.frame = transform.frame(self.frame);
        }
        self.earlier.clear();
        self.is_altered = true;
        Ok(())
    }

    /// By one generation.
    pub fn advance(&mut self, rule: Rule) -> Result<()> {
        let (Some(cells), before) = (self.cells.clone(), self.frame) else { return Ok(()) };
        let (next, frame) = advanced(&cells, before, rule)?;
        self.turn_into(next, frame, 1)?;
        self.earlier.push((cells, before.shifted(Point::new(-self.frame.x, -self.frame.y))));
        if self.earlier.iter().map(|(cells, _)| cells.bytes()).sum::<usize>() > MOST_REMEMBERED_BYTES {
            self.earlier.remove(0);
        }
        Ok(())
    }

    /// By one generation: to a phase that it has had, or to the one before if it repeats.
    pub fn rewind(&mut self, rule: Rule) -> Result<()> {
        if let Some((cells, frame)) = self.earlier.pop() {
            (self.cells, self.frame, self.phase) = (Some(cells), frame.shifted(self.frame.corner()), self.phase - 1);
            return Ok(());
        }
        let Some(cells) = &self.cells else { return Ok(()) };
        let is_small = cells.population() <= MOST_REWOUND_CELLS && self.frame.longer_side() < (MAX_SIDE / 2).into();
        ensure!(is_small && rule.suits_endless_space(), "no earlier phase of this can be found");
        let (pattern, at) = cells.spans_at(Point::default())?;
        let earlier = previous_phase(&CellList::of(&pattern).shifted([at.x as i32, at.y as i32]), rule)
            .context("it has no earlier phase, since it is not made of still lifes, oscillators, ships and guns")?;
        let frame = earlier.bounds().map_or(self.frame, |bounds| self.frame.union(bounds.shifted(self.frame.corner())));
        let from_its_corner = earlier.shifted([(self.frame.x - frame.x) as i32, (self.frame.y - frame.y) as i32]);
        self.turn_into(from_its_corner.pattern_from_origin().into(), frame, -1)
    }

    fn turn_into(&mut self, cells: Cells, frame: Rect, generations: i64) -> Result<()> {
        // A paste has no frame but its bounds.
        (self.cells, self.frame) = match cells.bounds().filter(|_| self.lifted_from.is_none()) {
            Some(bounds) => (Some(cells.trimmed()?), bounds.shifted(frame.corner())),
            None => (Some(cells), frame),
        };
        (self.with_input, self.phase, self.is_altered) = (None, self.phase + generations, true);
        Ok(())
    }

    pub fn placing(&self, mode: PasteMode) -> Option<Placing> {
        Some(Placing { cells: self.cells.clone()?, frame: self.frame, mode, lifted_from: self.lifted_from })
    }

    /// What puts it into the world.
    pub fn request(&self, mode: PasteMode) -> Request {
        let to = self.frame.corner();
        match (self.placing(mode), self.lifted_from) {
            (Some(placing), None) if mode == PasteMode::Or => Change::paste(placing.cells, to).into(),
            (Some(placing), _) if mode != PasteMode::Or || self.is_altered => {
                Request::Edit(EditRequest::Place(placing))
            }
            (_, source) => Change::Move { rect: source.unwrap_or(self.frame), transform: None, to }.into(),
        }
    }
}
