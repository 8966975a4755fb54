//! The reference stepper: slow, plain, and sharing no logic with the shaders.

use std::collections::BTreeMap;

use super::edges::Edges;
use super::generation::Generation;
use super::grid::Rect;
use super::rule::{Larger, aged};
use super::{Pattern, Rule, Span};

/// One byte for each cell, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub width: u32,
    pub height: u32,
    pub cells: Vec<u8>,
}

impl Board {
    pub fn new(width: u32, height: u32, pattern: &Pattern) -> Self {
        let mut cells = vec![0; width as usize * height as usize];
        for Span { x, y, length, state } in pattern.spans() {
            cells[(y * width + x) as usize..][..length as usize].fill(state);
        }
        Self { width, height, cells }
    }

    /// A board of the size of a rectangle.
    pub fn filling(rect: Rect, pattern: &Pattern) -> Self {
        let [width, height] = rect.small_sides();
        Self::new(width, height, pattern)
    }

    pub fn get(&self, x: u32, y: u32) -> u8 {
        self.cells[(y * self.width + x) as usize]
    }

    /// The board that follows this one, which is at `generation`.
    pub fn step(&self, rule: Rule, edges: Edges, generation: Generation) -> Self {
        let (width, height) = (self.width as usize, self.height as usize);
        if let Some(larger) = rule.larger() {
            let next = self.stepped_cell_by_cell(larger, edges);
            return Self {
                cells: (0..self.width * self.height).map(|at| next(at % self.width, at / self.width)).collect(),
                ..*self
            };
        }
        // With a frame of one cell, so that each is looked up only once.
        let framed: Vec<Vec<u8>> =
            (-1..=height as i64).map(|y| (-1..=width as i64).map(|x| self.read(edges, x, y)).collect()).collect();
        let (flip, next_flip) =
            (u8::from(rule.shown_inverted(generation)), u8::from(rule.shown_inverted(generation + 1)));
        let next = |at: usize| {
            rule.next_state(std::array::from_fn(|cell| framed[at / width + cell / 3][at % width + cell % 3] ^ flip))
                ^ next_flip
        };
        Self { cells: (0..width * height).map(next).collect(), ..*self }
    }

    /// A function that gives the next state of any cell.
    pub fn stepped_cell_by_cell(&self, larger: &Larger, edges: Edges) -> impl Fn(u32, u32) -> u8 {
        // On a small grid, many neighbours are one cell or none.
        let (mut neighbours, width, height) = (BTreeMap::new(), self.width as i32, self.height as i32);
        for (x, y, weight) in
            larger.neighbours().filter(|&(x, y, _)| edges == Edges::Wrap || (x.abs() < width && y.abs() < height))
        {
            *neighbours.entry((y % height, x % width)).or_insert(0) += weight;
        }
        let neighbours = Vec::from_iter(neighbours);
        move |x, y| {
            let live = neighbours.iter().filter(|((down, across), _)| {
                self.read(edges, (x as i32 + across).into(), (y as i32 + down).into()) == 1
            });
            let state = self.get(x, y);
            aged(state, larger.lives(state == 1, live.map(|(_, weight)| weight).sum()), larger.states)
        }
    }

    /// A cell of the board, or beyond its edges.
    #[inline]
    fn read(&self, edges: Edges, x: i64, y: i64) -> u8 {
        let size = [self.width, self.height].map(i64::from);
        if (0..size[0]).contains(&x) && (0..size[1]).contains(&y) {
            return self.get(x as u32, y as u32);
        }
        edges.source(size, [x, y]).map_or(0, |[x, y]| self.get(x as u32, y as u32))
    }

    pub fn advance(&self, rule: Rule, edges: Edges, from: Generation, steps: u64) -> Self {
        (from..from + steps).fold(self.clone(), |board, generation| board.step(rule, edges, generation))
    }
}
