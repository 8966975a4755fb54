//! Steps a tile by one generation under a rule that has no circuit: a wide rule, or a large table.

use super::tile::{MARGIN, Overlap, Plane, SIDE, set_state, state_at};
use crate::life::{Generation, Larger, Phase, Point, Rule, aged, set_bits};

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
        let side = self.rows.len();
        let occupied = Plane::any_of(planes);
        let skipped = part.columns.trailing_zeros();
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
    weight: i32,
}

/// The runs in each row of a window that a cell's neighbours lie in.
type Runs = Vec<Vec<Run>>;

pub(super) struct CellByCell {
    /// The rules that step even generations and odd ones.
    rules: [Rule; 2],
    /// The phase of a tile's first cell.
    corner: Phase,
    /// The neighbours under a wide rule. On triangles there is a second set, for those that point up.
    runs: Vec<Runs>,
}

impl CellByCell {
    pub fn new(rule: Rule, corner: Phase) -> Self {
        let rules = [0, 1].map(|generation| rule.stepping_from(generation));
        let phases = (0..rule.space_period()).map(|column| Phase::EVEN.moved(column, 0));
        let runs = phases.filter_map(|phase| Some(runs_of(rules[0].larger()?, phase))).collect();
        Self { rules, corner, runs }
    }

    pub fn range(&self) -> usize {
        self.rules[0].range() as usize
    }

    /// About how long a tile takes, where 1 is a pass of Life.
    pub fn cost(&self) -> usize {
        100 + 4 * self.runs.iter().flatten().map(Vec::len).sum::<usize>()
    }

    /// The next planes of the tile in the middle of a window. Only the cells of `part` exist.
    pub fn step(&self, window: &Window, part: Overlap, generation: Generation) -> Vec<Plane> {
        let rule = self.rules[(generation % 2) as usize];
        let range = self.range();
        let mut next = vec![Plane::EMPTY; rule.bit_planes() as usize];
        let fills_empty_space = rule.fills_empty_space();
        let totals = rule.larger().map(|larger| running_totals(window, larger)).unwrap_or_default();
        let [least, in_empty_space] =
            rule.larger().map_or([0; 2], |larger| [*larger.possible_counts().start(), larger.count_in_empty_space()]);
        for y in
            part.rows.filter(|&y| fills_empty_space || window.rows[y..=y + 2 * range].iter().any(|row| !row.is_empty()))
        {
            let sums = self.sums(&totals[y.min(totals.len())..], self.corner.moved(0, y as i64));
            for bit in set_bits(part.columns.into()) {
                let x = bit as usize - MARGIN;
                let state = match (rule.larger(), window.state(x + range, y + range)) {
                    (Some(_), 0) if sums[x] == 0 && !fills_empty_space => 0,
                    (Some(larger), own) => {
                        // The sum has wrapped, but no two counts differ by 2^32.
                        let count = least + i64::from(sums[x].wrapping_add((in_empty_space - least) as u32));
                        aged(own, larger.lives(own == 1, count), larger.states)
                    }
                    (None, _) => match std::array::from_fn(|at| window.state(x + at % 3, y + at / 3)) {
                        [0, 0, 0, 0, 0, 0, 0, 0, 0] if !fills_empty_space => 0,
                        square => rule.next_state(square, Phase::EVEN),
                    },
                };
                if state != 0 {
                    set_state(&mut next, y, 1 << bit, state);
                }
            }
        }
        next
    }

    /// What the neighbours of each cell of a row weigh more than empty space, from the totals of the rows that they lie in.
    fn sums(&self, totals: &[Vec<u32>], first: Phase) -> [u32; SIDE] {
        let mut sums = [[0u32; SIDE]; 2];
        for (sums, runs) in sums.iter_mut().zip(&self.runs) {
            for (runs, totals) in runs.iter().zip(totals).filter(|(_, totals)| !totals.is_empty()) {
                for run in runs {
                    for ((sum, before), after) in sums.iter_mut().zip(&totals[run.start..]).zip(&totals[run.end..]) {
                        *sum = sum.wrapping_add(after.wrapping_sub(*before).wrapping_mul(run.weight as u32));
                    }
                }
            }
        }
        if self.runs.len() < 2 {
            return sums[0];
        }
        std::array::from_fn(|x| sums[usize::from(first.moved(x as i64, 0).points_up())][x])
    }
}

fn runs_of(rule: &Larger, phase: Phase) -> Runs {
    let range = rule.weights.reach()[0] as i32;
    let mut runs = vec![Vec::<Run>::new(); 2 * range as usize + 1];
    for (x, y, weight) in rule.weights.seen_from(phase) {
        let column = (x + range) as usize;
        let row = &mut runs[(y + range) as usize];
        match row.last_mut() {
            Some(run) if run.end == column && run.weight == weight => run.end += 1,
            _ => row.push(Run { start: column, end: column + 1, weight }),
        }
    }
    runs
}

/// For each row that has any cells, what those before each column weigh more than dead ones.
fn running_totals(window: &Window, rule: &Larger) -> Vec<Vec<u32>> {
    let extra: [u32; 256] = std::array::from_fn(|state| {
        u32::from(rule.state_weight(state as u8)).wrapping_sub(rule.state_weight(0).into())
    });
    let totals = |row: &Vec<u8>| {
        let mut total = 0u32;
        let after_each = row.iter().map(|&state| {
            total = total.wrapping_add(extra[usize::from(state)]);
            total
        });
        if row.is_empty() { Vec::new() } else { [0].into_iter().chain(after_each).collect() }
    };
    window.rows.iter().map(totals).collect()
}
