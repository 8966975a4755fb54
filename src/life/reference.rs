//! The reference stepper: slow, plain, and sharing no logic with the shaders.

use super::generation::Generation;
use super::grid::Rect;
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
    pub fn step(&self, rule: Rule, wraps: bool, generation: Generation) -> Self {
        let (width, height) = (self.width as i32, self.height as i32);
        let (inverted, next_inverted) = (rule.shown_inverted(generation), rule.shown_inverted(generation + 1));
        let is_live = |x: i32, y: i32| {
            let (column, row) = (x.rem_euclid(width), y.rem_euclid(height));
            ((wraps || (column, row) == (x, y)) && self.get(column as u32, row as u32) == 1) != inverted
        };
        // With a frame of one cell, so that each is looked up only once.
        let framed: Vec<Vec<bool>> = (-1..=height).map(|y| (-1..=width).map(|x| is_live(x, y)).collect()).collect();
        let mut cells = Vec::with_capacity(self.cells.len());
        for y in 0..height {
            for x in 0..width {
                let around = framed[y as usize..][..3].iter().flat_map(|row| &row[x as usize..][..3]);
                let square = around.fold(0, |bits, &live| bits * 2 + usize::from(live));
                let lives = rule.transitions().get(square) != next_inverted;
                cells.push(match self.get(x as u32, y as u32) {
                    0 | 1 if lives => 1,
                    0 => 0,
                    state => ((u16::from(state) + 1) % rule.states()) as u8,
                });
            }
        }
        Self { cells, ..*self }
    }

    pub fn advance(&self, rule: Rule, wraps: bool, from: Generation, steps: u64) -> Self {
        (from..from + steps).fold(self.clone(), |board, generation| board.step(rule, wraps, generation))
    }
}
