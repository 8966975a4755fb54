//! The reference stepper: slow, plain, and sharing no logic with the shaders.

use std::collections::BTreeMap;

use super::edges::Edges;
use super::phase::Phase;
use super::rect::Rect;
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

    /// The board that follows this one, whose top-left cell has the phase `corner`.
    pub fn step(&self, rule: Rule, edges: Edges, corner: impl Into<Phase>) -> Self {
        let width = self.width as usize;
        let height = self.height as usize;
        let corner = corner.into();
        let generation = u64::from(corner.generation);
        if let Some(larger) = rule.stepping_from(generation).larger() {
            let next = self.stepped_cell_by_cell(larger, edges, corner);
            return Self {
                cells: (0..self.width * self.height).map(|at| next(at % self.width, at / self.width)).collect(),
                ..*self
            };
        }
        // With a frame of one cell, so that each is looked up only once.
        let framed: Vec<Vec<u8>> =
            (-1..=height as i64).map(|y| (-1..=width as i64).map(|x| self.read(edges, x, y)).collect()).collect();
        // A Life-like rule with B0 is run as it is written, on the true cells.
        let (rule, [flip, next_flip]) = match rule {
            Rule::LifeLike { transitions, .. } => (
                rule,
                [generation, generation + 1].map(|generation| u8::from(transitions.is_shown_inverted(generation))),
            ),
            _ => (rule.stepping_from(generation), [0; 2]),
        };
        let next = |at: usize| {
            let (x, y) = (at % width, at / width);
            let square = std::array::from_fn(|cell| framed[y + cell / 3][x + cell % 3] ^ flip);
            rule.next_state(square, corner.moved(x as i64, y as i64)) ^ next_flip
        };
        Self { cells: (0..width * height).map(next).collect(), ..*self }
    }

    /// A function that gives the next state of any cell, under a rule with no hidden background.
    pub fn stepped_cell_by_cell(&self, larger: &Larger, edges: Edges, corner: Phase) -> impl Fn(u32, u32) -> u8 {
        let (width, height) = (self.width as i32, self.height as i32);
        let neighbours_of = |phase: Phase| {
            // On a small grid, many neighbours are one cell, or lie beyond the edges.
            let mut neighbours = BTreeMap::new();
            for (x, y, weight) in larger.weights.seen_from(phase) {
                let place = match edges {
                    Edges::Wrap => (y % height, x % width),
                    _ => (y.clamp(-height, height), x.clamp(-width, width)),
                };
                *neighbours.entry(place).or_insert(0) += i64::from(weight);
            }
            Vec::from_iter(neighbours)
        };
        let neighbours = [Phase::EVEN, Phase::EVEN.moved(1, 0)].map(neighbours_of);
        move |x, y| {
            let weighed =
                neighbours[usize::from(corner.moved(x, y).points_up())].iter().map(|((down, across), weight)| {
                    let state = self.read(edges, (x as i32 + across).into(), (y as i32 + down).into());
                    weight * i64::from(larger.state_weight(state))
                });
            let state = self.get(x, y);
            aged(state, larger.lives(state == 1, weighed.sum()), larger.states)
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

    pub fn advance(&self, rule: Rule, edges: Edges, corner: impl Into<Phase>, steps: u64) -> Self {
        let corner = corner.into();
        (0..steps).fold(self.clone(), |board, done| board.step(rule, edges, corner.later(done)))
    }
}
