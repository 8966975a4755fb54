//! A world as plainly as it can be held: the cells of every generation, stepped by the reference.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::life::reference::Board;
use crate::life::{Conversion, Edges, Generation, Grid, Pattern, Point, Rect, Rule, Soup, Stroke, Transform};
use crate::world::command::{Change, Command};

/// The cells that are not dead, by row and then column.
pub(super) type Listed = BTreeMap<(i64, i64), u8>;

#[derive(Clone)]
pub(super) struct State {
    pub grid: Grid,
    pub rule: Rule,
    pub cells: Arc<Listed>,
}

fn inside(rect: Rect) -> impl Iterator<Item = Point> {
    (0..rect.width * rect.height).map(move |i| rect.corner().offset(i % rect.width, i / rect.width))
}

pub(super) fn cells_of(pattern: &Pattern, at: Point) -> Listed {
    let cells = pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| (at.offset(x, span.y), span.state)));
    cells.map(|(cell, state)| ((cell.y, cell.x), state)).collect()
}

impl State {
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.keys().map(|&(y, x)| Rect::new(Point::new(x, y), 1, 1)).reduce(Rect::union)
    }

    fn stepped(&self, generation: Generation) -> Self {
        let area = if self.grid.edges == Edges::Open {
            self.bounds().map(|bounds| bounds.padded(self.rule.range()))
        } else {
            Some(self.grid.rect())
        };
        let Some(area) = area else { return self.clone() };
        let mut board = Board::filling(area, &Pattern::default());
        for (&(y, x), &state) in self.cells.iter() {
            board.cells[((y - area.y) * area.width + x - area.x) as usize] = state;
        }
        let next = board.step(self.rule, self.grid.edges, self.grid.phase_at(area.corner(), generation));
        Self { cells: Arc::new(cells_of(&next.pattern(), area.corner())), ..*self }
    }

    fn locate(&self, cell: Point) -> Option<Point> {
        if self.grid.is_open() { Some(cell) } else { self.grid.locate(cell) }
    }

    fn get(&self, cell: Point) -> u8 {
        self.locate(cell).and_then(|cell| self.cells.get(&(cell.y, cell.x)).copied()).unwrap_or(0)
    }

    fn set(&mut self, cell: Point, state: u8) {
        let Some(Point { x, y }) = self.locate(cell) else { return };
        let cells = Arc::make_mut(&mut self.cells);
        if state == 0 {
            cells.remove(&(y, x))
        } else {
            cells.insert((y, x), state)
        };
    }

    fn add(&mut self, pattern: &Pattern, at: Point, shown: impl Fn(u8) -> u8) {
        for ((y, x), state) in cells_of(pattern, at) {
            self.set(Point::new(x, y), shown(state));
        }
    }

    fn fill(&mut self, rect: Rect, soup: Soup) {
        for cell in inside(rect) {
            self.set(cell, self.locate(cell).map_or(0, |cell| soup.state(cell, self.rule.soup_states())));
        }
    }

    fn change(&mut self, change: &Change) {
        match change {
            &Change::Soup { grid, rule, soup, .. } => {
                *self = Self { grid, rule, cells: Arc::default() };
                self.fill(grid.rect(), soup);
            }
            Change::Load(start) => {
                *self = Self {
                    grid: start.grid,
                    rule: start.rule,
                    cells: Arc::new(cells_of(start.pattern.as_spans(), start.at)),
                };
            }
            &Change::Fill { rect, soup } => self.fill(rect, soup),
            &Change::Paint { stroke, .. } => {
                let (pattern, at) = Stroke::cells(&[stroke], 1, self.grid);
                self.add(&pattern, at, |_| change.ink().unwrap());
            }
            Change::Paste { pattern, at, cleared } => {
                for &rect in cleared {
                    self.fill(rect, Soup::EMPTY);
                }
                self.add(pattern.as_spans(), *at, |state| state)
            }
            &Change::ClearOutside(rect) => {
                let before = self.clone();
                self.cells = Arc::default();
                for cell in inside(rect) {
                    self.set(cell, before.get(cell));
                }
            }
            &Change::Move { rect, transform, to } => {
                let before = self.clone();
                self.fill(rect, Soup::EMPTY);
                for cell in inside(rect).filter(|&cell| before.get(cell) > 0) {
                    let (left, top) = (cell.x - rect.x, cell.y - rect.y);
                    let right = rect.end().x - 1 - cell.x;
                    let bottom = rect.end().y - 1 - cell.y;
                    let (across, down) = match transform {
                        None => (left, top),
                        Some(Transform::FlipLeftRight) => (right, top),
                        Some(Transform::FlipTopBottom) => (left, bottom),
                        Some(Transform::Clockwise) => (bottom, left),
                        Some(Transform::Anticlockwise) => (top, right),
                    };
                    self.set(to.offset(across, down), before.get(cell));
                }
            }
            &Change::SetGrid(grid) => {
                self.grid = grid;
                Arc::make_mut(&mut self.cells)
                    .retain(|&(y, x), _| grid.rect().contains(Rect::new(Point::new(x, y), 1, 1)));
            }
            &Change::SetRule(rule) => {
                let conversion = Conversion::between(std::mem::replace(&mut self.rule, rule), rule);
                Arc::make_mut(&mut self.cells).retain(|_, state| {
                    *state = conversion.apply(*state);
                    *state != 0
                });
            }
        }
    }
}

/// A run from generation 0.
#[derive(Clone)]
pub(super) struct Run {
    pub states: Vec<State>,
    pub now: usize,
}

impl Run {
    pub fn go_to(&mut self, generation: Generation) -> &State {
        self.now = generation as usize;
        while let last = self.states.len() - 1
            && last < self.now
        {
            self.states.push(self.states[last].stepped(last as u64));
        }
        &self.states[self.now]
    }
}

pub(super) struct Model {
    pub run: Run,
    pub undo: Vec<Run>,
    pub redo: Vec<Run>,
}

impl Model {
    pub fn empty(grid: Grid, rule: Rule) -> Self {
        let run = Run { states: vec![State { grid, rule, cells: Arc::default() }], now: 0 };
        Self { run, undo: Vec::new(), redo: Vec::new() }
    }

    pub fn present(&self) -> &State {
        &self.run.states[self.run.now]
    }

    pub fn apply(&mut self, command: &Command) {
        match command {
            Command::Advance(steps) => _ = self.run.go_to(self.run.now as u64 + steps),
            Command::Seek(generation) => _ = self.run.go_to(*generation),
            Command::Describe(_) => {}
            Command::BeginGroup | Command::EndGroup => unreachable!("no scenario has groups"),
            Command::Undo => self.redo.push(std::mem::replace(&mut self.run, self.undo.pop().unwrap())),
            Command::Redo => self.undo.push(std::mem::replace(&mut self.run, self.redo.pop().unwrap())),
            Command::Change(change) => {
                if !matches!(change, Change::Paint { continues: true, .. }) {
                    self.undo.push(self.run.clone());
                }
                self.redo.clear();
                let mut state = self.present().clone();
                state.change(change);
                if change.starts_at().is_some() {
                    self.run.now = 0;
                }
                self.run.states.truncate(self.run.now);
                self.run.states.push(state);
            }
        }
    }
}
