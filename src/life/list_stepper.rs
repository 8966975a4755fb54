//! Steps a list of cells on the host, in a time that follows its population.

use rustc_hash::FxHashMap;

use super::cell_list::{Cell, CellList};
use super::edges::Edges;
use super::generation::Generation;
use super::grid::Grid;
use super::row_stepper::{RowStepper, columns_of};
use super::rule::{Larger, Rule, aged};

#[derive(Clone)]
pub(crate) struct ListStepper {
    pub rule: Rule,
    /// For even and for odd generations of a Life-like rule.
    rows: Option<[RowStepper; 2]>,
    drops_marks: bool,
}

impl ListStepper {
    pub fn new(rule: Rule) -> Self {
        let shown =
            rule.shown_transitions(0).zip(rule.shown_transitions(1)).filter(|_| rule.sees_only_live_neighbours());
        Self { rule, rows: shown.map(|(even, odd)| [even, odd].map(RowStepper::new)), drops_marks: false }
    }

    /// Under History and Super it keeps only what decides which cells live, so that a trail hides no period.
    pub fn dropping_marks(self) -> Self {
        Self { drops_marks: true, ..self }
    }

    /// What a step costs for each cell, where 1 is its cost under Life.
    pub fn effort(&self) -> usize {
        if self.rows.is_some() { 1 } else { (2 * self.rule.range() as usize + 1).pow(2) }
    }

    /// What follows `cells`, which are at `generation`, on an endless plane.
    pub fn step(&self, cells: &CellList, generation: Generation) -> CellList {
        let stepper = match (&self.rows, self.rule.larger()) {
            (Some(rows), _) => &rows[(generation % 2) as usize],
            (_, Some(larger)) => return step_by_counts(larger, cells),
            _ if self.drops_marks => return step_by_squares(self.rule, cells).without_marks(self.rule),
            _ => return step_by_squares(self.rule, cells),
        };
        let mut next = Vec::with_capacity(cells.len() + cells.len() / 4 + 8);
        let mut unread = cells.chunk_by(|a, b| a.y == b.y).peekable();
        while let Some(mut y) = unread.peek().map(|row| row[0].y - 1) {
            let mut rows: [&[Cell]; 3] = [&[]; 3];
            loop {
                rows = [rows[1], rows[2], unread.next_if(|row| row[0].y == y + 1).unwrap_or_default()];
                if rows.iter().all(|row| row.is_empty()) {
                    break;
                }
                step_row(stepper, rows, y, &mut next);
                y += 1;
            }
        }
        if self.rule.states() == 2 {
            return CellList(next);
        }
        // A cell that does not live on is one state older, and none is born where one is dying.
        let lives = CellList(next).filtered(|cell| cells.state_at(cell) <= 1);
        let dying = cells.iter().filter(|&&cell| !lives.holds(cell) && u16::from(cell.state) + 1 < self.rule.states());
        dying.map(|cell| Cell { state: cell.state + 1, ..*cell }).chain(lives.iter().copied()).collect()
    }

    /// The same for a rule of range 1 on a torus or a plane.
    pub fn step_on(&self, grid: Grid, cells: &CellList, generation: Generation) -> CellList {
        let rect = grid.rect();
        let is_within = |cell: Cell, margin: i64| {
            let (x, y) = (i64::from(cell.x) - rect.x + margin, i64::from(cell.y) - rect.y + margin);
            (0..rect.width + 2 * margin).contains(&x) && (0..rect.height + 2 * margin).contains(&y)
        };
        if grid.edges == Edges::Open || cells.iter().all(|&cell| is_within(cell, -1)) {
            return self.step(cells, generation);
        }
        // On a torus, the cells at the edges are repeated just beyond the opposite ones.
        let at_edges = cells.iter().filter(|&&cell| grid.wraps() && !is_within(cell, -1));
        let repeats = at_edges.flat_map(|cell| {
            (0..9).map(|copy| cell.shifted([(copy % 3 - 1) * rect.width as i32, (copy / 3 - 1) * rect.height as i32]))
        });
        let framed = cells.iter().copied().chain(repeats.filter(|&cell| is_within(cell, 1))).collect();
        self.step(&framed, generation).filtered(|cell| is_within(cell, 0))
    }
}

/// Takes three rows 128 columns at a time, and jumps over the stretches where they are empty.
fn step_row(stepper: &RowStepper, mut rows: [&[Cell]; 3], y: i32, next: &mut Vec<Cell>) {
    /// The two outer columns only serve as neighbours.
    const STEPPED: i32 = 126;
    let mut left = i32::MIN;
    while let Some(first) = rows.iter().filter_map(|row| Some(row.first()?.x)).min() {
        left = left.max(first - 2);
        let bits = rows.each_mut().map(|row| {
            let (mut bits, mut finished) = (0, 0);
            for cell in row.iter().take_while(|cell| cell.x < left + 128) {
                bits |= u128::from(cell.state == 1) << (cell.x - left);
                finished += usize::from(cell.x < left + STEPPED);
            }
            *row = &row[finished..];
            bits
        });
        for x in columns_of(stepper.step(bits) & (u128::MAX >> 2 << 1)) {
            next.push(Cell::live(left + x as i32, y));
        }
        left += STEPPED;
    }
}

fn step_by_squares(rule: Rule, cells: &CellList) -> CellList {
    let mut squares: FxHashMap<Cell, [u8; 9]> = FxHashMap::default();
    for (cell, place) in cells.iter().flat_map(|cell| (0..9).map(move |place| (cell, place))) {
        squares.entry(Cell::live(cell.x + 1 - place % 3, cell.y + 1 - place / 3)).or_default()[place as usize] =
            cell.state;
    }
    squares
        .into_iter()
        .map(|(cell, square)| Cell { state: rule.next_state(square), ..cell })
        .filter(|cell| cell.state != 0)
        .collect()
}

fn step_by_counts(larger: &Larger, cells: &CellList) -> CellList {
    // The state of each place, and the weight of its live neighbours.
    let mut places: FxHashMap<Cell, (u8, u32)> =
        cells.iter().map(|cell| (Cell::live(cell.x, cell.y), (cell.state, 0))).collect();
    for (x, y, weight) in larger.neighbours() {
        for cell in cells.iter().filter(|cell| cell.state == 1) {
            places.entry(cell.shifted([-x, -y])).or_default().1 += weight;
        }
    }
    let next =
        |(cell, (state, count))| Cell { state: aged(state, larger.lives(state == 1, count), larger.states), ..cell };
    places.into_iter().map(next).filter(|cell| cell.state != 0).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::reference::Board;
    use crate::life::testing::{every_family, random_board, random_rule, seeded};
    use crate::life::{GridSize, Span};

    proptest! {
        #![proptest_config(seeded(150))]
        #[test]
        fn it_agrees_with_the_reference(family in prop::sample::select(every_family()), seed: u64, width in prop_oneof![1..9u32, 120..300u32], height in 1..20u32, wraps: bool) {
            let rule = random_rule(family, seed);
            // A wider neighbourhood is stepped only on the plane, which here is a grid with room to spare.
            let edges = if rule.range() == 1 && (wraps || rule.has_b0()) { Edges::Wrap } else { Edges::Dead };
            let margin = if rule.range() == 1 { 0 } else { 4 * rule.range() };
            let mut board = random_board(width, height, rule.states(), seed);
            board.cells.iter_mut().enumerate().filter(|(index, _)| index / 37 % 3 != 0).for_each(|(_, cell)| *cell = 0);
            let (width, height) = (width + 2 * margin, height + 2 * margin);
            let inset = board.pattern().spans().map(|span| Span { x: span.x + margin, y: span.y + margin, ..span }).collect();
            let board = Board::new(width, height, &inset);
            let grid = Grid { size: GridSize::new(width.into(), height.into()).unwrap(), edges };
            let list = |pattern| CellList::of(&pattern).shifted([grid.rect().x as i32, grid.rect().y as i32]);
            let stepper = ListStepper::new(rule);
            let found = (0..3).fold(list(board.pattern()), |cells, generation| stepper.step_on(grid, &cells, generation));
            prop_assert_eq!(found, list(board.advance(rule, grid.edges, 0, 3).pattern()));
        }
    }
}
