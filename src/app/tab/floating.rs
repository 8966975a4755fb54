//! Cells that are being placed by hand: a paste, or a selection that is being moved.

use anyhow::{Context, Result, ensure};

use crate::analysis::previous_phase;
use crate::app::commands::Stencil;
use crate::engine::WorldInfo;
use crate::life::{CellList, Cells, MAX_SIDE, Phase, Point, Rect, Rule, Transform};
use crate::runner::{EditRequest, PasteMode, Placing, Request, advanced, turned_on_lattice};
use crate::world::Change;

/// The memory for earlier phases, which `rewind` goes back to.
const MAX_REMEMBERED_BYTES: usize = 16 << 20;
const MAX_REWOUND_CELLS: u128 = 20_000;

#[derive(Clone)]
pub(crate) struct Floating {
    /// The cells, counted from the frame's corner. Those of a selection are `None` until the runner has read them.
    pub cells: Option<Cells>,
    /// See [`Stencil`].
    pub with_input: Option<Cells>,
    pub frame: Rect,
    pub lifted_from: Option<Rect>,
    /// The generations by which it has been taken on, or back.
    pub phase: i64,
    is_altered: bool,
    /// The world's rule, which decides where the cells can go.
    rule: Rule,
    /// The phase that the frame's corner must have for blocks and triangles to keep their meaning.
    corner: Phase,
    /// The phases that it has had, the latest last. Each has its frame, counted from the corner of the next one's.
    earlier: Vec<(Cells, Rect)>,
}

impl Floating {
    /// A paste with its middle at a cell, or `None` if it has no cells.
    pub fn paste(Stencil { cells, with_input, corner }: Stencil, middle: Point, world: WorldInfo) -> Option<Self> {
        let bounds = with_input.as_ref().unwrap_or(&cells).bounds()?;
        let frame = Rect::around(middle, bounds.width, bounds.height);
        let mut paste =
            Self { cells: Some(cells), with_input, lifted_from: None, corner, ..Self::lifted(frame, world) };
        paste.follow(world);
        Some(paste)
    }

    pub fn lifted(frame: Rect, WorldInfo { grid, rule, generation }: WorldInfo) -> Self {
        let earlier = Vec::new();
        let corner = grid.phase_at(frame.corner(), generation);
        Self {
            cells: None,
            with_input: None,
            frame,
            lifted_from: Some(frame),
            phase: 0,
            is_altered: false,
            rule,
            corner,
            earlier,
        }
    }

    /// Stays in step with the world's blocks or triangles. A selection that is only moved is read again when it lands.
    pub fn follow(&mut self, WorldInfo { grid, rule, generation }: WorldInfo) {
        self.rule = rule;
        if self.lifted_from.is_none() || self.is_altered {
            let [x, y] = rule.realignment(grid.phase_at(self.frame.corner(), generation), self.corner);
            self.frame = self.frame.shifted(Point::new(x, y));
        }
    }

    /// Takes the frame's corner to a cell, or to the next one where the cells do the same as here.
    pub fn move_to(&mut self, cell: Point) {
        let [x, y] = self.rule.misalignment(Phase::EVEN.moved(cell.x, cell.y).moved(self.frame.x, self.frame.y));
        self.frame = Rect::new(cell.offset(-x, -y), self.frame.width, self.frame.height);
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.move_to(Rect::around(cell, self.frame.width, self.frame.height).corner());
    }

    /// Moves it by some cells, or twice as far if that would otherwise change what the cells do.
    pub fn nudge(&mut self, by: Point) {
        let steps = if self.rule.allows_shift([by.x, by.y]) { 1 } else { 2 };
        self.frame = self.frame.shifted(Point::new(steps * by.x, steps * by.y));
    }

    /// Changes the frame while the cells stay where they are.
    fn reframe(&mut self, frame: Rect) {
        self.corner = self.corner.moved(frame.x, frame.y).moved(self.frame.x, self.frame.y);
        self.frame = frame;
    }

    pub fn transform(&mut self, transform: Transform) -> Result<()> {
        let Some(cells) = &mut self.cells else { return Ok(()) };
        if !Transform::suits(self.rule) {
            let frame;
            (*cells, frame) = turned_on_lattice(cells, self.frame, transform, self.rule, self.corner)?;
            self.reframe(frame);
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

    /// Takes the cells one generation on.
    pub fn advance(&mut self) -> Result<()> {
        let (Some(cells), before) = (self.cells.clone(), self.frame) else { return Ok(()) };
        let (next, frame) = advanced(&cells, before, self.rule, self.corner)?;
        self.turn_into(next, frame, 1)?;
        self.earlier.push((cells, before.shifted(Point::new(-self.frame.x, -self.frame.y))));
        if self.earlier.iter().map(|(cells, _)| cells.bytes()).sum::<usize>() > MAX_REMEMBERED_BYTES {
            self.earlier.remove(0);
        }
        Ok(())
    }

    /// Takes the cells one generation back: to a phase that they have had, or to the one before if they repeat.
    pub fn rewind(&mut self) -> Result<()> {
        if let Some((cells, frame)) = self.earlier.pop() {
            self.reframe(frame.shifted(self.frame.corner()));
            self.cells = Some(cells);
            self.phase -= 1;
            self.corner = self.corner.later(1);
            return Ok(());
        }
        let rule = self.rule;
        let is_uniform = !rule.fills_empty_space() && rule.time_period() == 1 && rule.space_period() == 1;
        let Some(cells) = &self.cells else { return Ok(()) };
        let is_small = cells.population() <= MAX_REWOUND_CELLS && self.frame.longer_side() < (MAX_SIDE / 2).into();
        ensure!(is_small && is_uniform, "no earlier phase of this can be found");
        let (pattern, at) = cells.spans_at(Point::default())?;
        let earlier = previous_phase(&CellList::of(&pattern).shifted([at.x as i32, at.y as i32]), rule)
            .context("it has no earlier phase, since it is not made of still lifes, oscillators, ships and guns")?;
        let frame = earlier.bounds().map_or(self.frame, |bounds| self.frame.union(bounds.shifted(self.frame.corner())));
        let from_its_corner = earlier.shifted([(self.frame.x - frame.x) as i32, (self.frame.y - frame.y) as i32]);
        self.turn_into(from_its_corner.pattern_from_origin().into(), frame, -1)
    }

    fn turn_into(&mut self, cells: Cells, frame: Rect, generations: i64) -> Result<()> {
        // A paste has no frame but its bounds.
        let (cells, frame) = match cells.bounds().filter(|_| self.lifted_from.is_none()) {
            Some(bounds) => (cells.trimmed()?, bounds.shifted(frame.corner())),
            None => (cells, frame),
        };
        self.reframe(frame);
        self.cells = Some(cells);
        self.corner = self.corner.later(1);
        self.with_input = None;
        self.phase += generations;
        self.is_altered = true;
        Ok(())
    }

    pub fn placing(&self, mode: PasteMode) -> Option<Placing> {
        let Self { frame, lifted_from, corner: phase, .. } = *self;
        Some(Placing { cells: self.cells.clone()?, frame, mode, lifted_from, phase })
    }

    /// The request that puts it into the world.
    pub fn request(&self, mode: PasteMode) -> Request {
        let to = self.frame.corner();
        match (self.placing(mode), self.lifted_from) {
            (Some(placing), None) if mode == PasteMode::Or && !self.rule.has_blocks() => {
                Change::paste(placing.cells, to).into()
            }
            (Some(placing), source) if mode != PasteMode::Or || self.is_altered || source.is_none() => {
                Request::Edit(EditRequest::Place(placing))
            }
            (_, source) => Change::Move { rect: source.unwrap_or(self.frame), transform: None, to }.into(),
        }
    }
}
