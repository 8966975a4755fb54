//! Steps a tile by one generation under a rule that has no circuit: a wide rule, or a large table.

use super::tile::{MARGIN, Overlap, Plane, SIDE, set_state, state_at};
use crate::life::{Larger, Point, Rule, aged, set_bits};

/// The states of a tile and of the cells within a rule's range of it. A row that has no cells takes no room.
pub(super) struct Window {
    rows: Vec<Vec<u8>>,
}

impl Window {
    pub fn new(range: usize) -> Self {
        Self { rows: vec![Vec::new(); SIDE + 2 * range] }
    }

    /// Adds a part of a tile, with its first cell at a place.
    pub fn add(&mut self, planes: &[Plane], part: Overlap, first: Point) {
        let (side, occupied, skipped) = (self.rows.len(), Plane::any_of(planes), part.columns.trailing_zeros());
        for (states, row) in self.rows[first.y as usize..].iter_mut().zip(part.rows) {
            for bit in set_bits((occupied.0[row] & part.columns).into()) {
                states.resize(side, 0);
                states[first.x as usize + (bit - skipped) as usize] = state_at(planes, row, bit);
            }
        }
    }

    fn state(&self, x: usize, y: usize) -> u8 {
        self.rows[y].get(x).copied().unwrap_or(0)
    }
}

/// Neighbours that lie side by side and weigh the same, by their columns in a window, for the first cell of a tile.
#[derive(Clone)]
struct Run {
    start: usize,
    end: usize,
    weight: u32,
}

pub(super) struct CellByCell {
    rule: Rule,
    /// Of a wide rule, for each row of its neighbourhood.
    runs: Vec<Vec<Run>>,
}

impl CellByCell {
    pub fn new(rule: Rule) -> Self {
        let range = rule.range() as i32;
        let mut runs = vec![Vec::<Run>::new(); 2 * range as usize + 1];
        for (x, y, weight) in rule.larger().into_iter().flat_map(Larger::neighbours) {
            let (column, row) = ((x + range) as usize, &mut runs[(y + range) as usize]);
            match row.last_mut() {
                Some(run) if run.end == column && run.weight == weight => run.end += 1,
                _ => row.push(Run { start: column, end: column + 1, weight }),
            }
        }
        Self { rule, runs }
    }

    pub fn range(&self) -> usize {
        self.rule.range() as usize
    }

    /// About how long a tile takes, where 1 is a pass of Life.
    pub fn cost(&self) -> usize {
        100 + 4 * self.runs.iter().map(Vec::len).sum::<usize>()
    }

    /// The next planes of the tile in the middle of a window. Only the cells of `part` exist.
    pub fn step(&self, window: &Window, part: Overlap) -> Vec<Plane> {
        let (mut next, range) = (vec![Plane::EMPTY; self.rule.bit_planes() as usize], self.range());
        let (fills_empty_space, totals) = (self.rule.fills_empty_space(), self.running_totals(window));
        for y in
            part.rows.filter(|&y| fills_empty_space || window.rows[y..=y + 2 * range].iter().any(|row| !row.is_empty()))
        {
            let counts = self.counts(&totals[y.min(totals.len())..]);
            for bit in set_bits(part.columns.into()) {
                let x = bit as usize - MARGIN;
                let state = match (self.rule.larger(), window.state(x + range, y + range)) {
                    (Some(_), 0) if counts[x] == 0 && !fills_empty_space => 0,
                    (Some(larger), own) => aged(own, larger.lives(own == 1, counts[x]), larger.states),
                    (None, _) => match std::array::from_fn(|at| window.state(x + at % 3, y + at / 3)) {
                        [0, 0, 0, 0, 0, 0, 0, 0, 0] if !fills_empty_space => 0,
                        square => self.rule.next_state(square),
                    },
                };
                if state != 0 {
                    set_state(&mut next, y, 1 << bit, state);
                }
            }
        }
        next
    }

    /// Under a wide rule, the live cells before each column of each row that has any cells.
    fn running_totals(&self, window: &Window) -> Vec<Vec<u32>> {
        let totals = |row: &Vec<u8>| {
            let mut total = 0;
            let after_each = row.iter().map(|&state| {
                total += u32::from(state == 1);
                total
            });
            if row.is_empty() { Vec::new() } else { [0].into_iter().chain(after_each).collect() }
        };
        window.rows.iter().filter(|_| self.rule.larger().is_some()).map(totals).collect()
    }

    /// The weight of the live neighbours of each cell of a row, from the totals of the rows that those lie in.
    fn counts(&self, totals: &[Vec<u32>]) -> [u32; SIDE] {
        let mut counts = [0; SIDE];
        for (runs, totals) in self.runs.iter().zip(totals).filter(|(_, totals)| !totals.is_empty()) {
            for run in runs {
                for ((count, before), after) in counts.iter_mut().zip(&totals[run.start..]).zip(&totals[run.end..]) {
                    *count += run.weight * (after - before);
                }
            }
        }
        counts
    }
}
