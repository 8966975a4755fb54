//! Golly's lists of cells. An even length is pairs of x and y, and an odd one triples with a state, padded with a 0 if need be.

use anyhow::{Context, Result, ensure};

use super::value::{Arguments, Value};
use crate::life::{Point, Quadtree, Rect, Rule, Span, TreeBuilder};
use crate::support::grouped;

/// A longer array would take several gigabytes of the script's memory.
const MAX_CELLS: u64 = 100_000_000;

#[derive(Clone, Default)]
pub(super) struct CellArray {
    /// A state is whatever the script gave, and is checked where it is used.
    pub cells: Vec<(Point, i64)>,
    pub has_states: bool,
}

impl CellArray {
    pub fn of(numbers: &[i64]) -> Self {
        let has_states = numbers.len() % 2 == 1;
        let cells = numbers.chunks_exact(2 + usize::from(has_states));
        Self {
            cells: cells.map(|cell| (Point::new(cell[0], cell[1]), *cell.get(2).unwrap_or(&1))).collect(),
            has_states,
        }
    }

    pub fn empty_under(rule: Rule) -> Self {
        Self { cells: Vec::new(), has_states: rule.states() > 2 }
    }

    /// The live cells of a tree, row by row from the top left.
    pub fn of_tree(tree: &Quadtree, rule: Rule) -> Result<Self> {
        Self::check_length(tree.population())?;
        let mut array = Self::empty_under(rule);
        if let Some(bounds) = tree.bounds() {
            tree.read(bounds, &mut |span| array.add_span(bounds.corner(), span))?;
        }
        Ok(array)
    }

    pub fn check_length(cells: u128) -> Result<()> {
        ensure!(
            cells <= MAX_CELLS.into(),
            "a cell array holds at most {} cells, not {}",
            grouped(MAX_CELLS),
            grouped(cells)
        );
        Ok(())
    }

    pub fn add_span(&mut self, origin: Point, span: Span) -> Result<()> {
        self.add_run(origin.offset(span.x, span.y), span.length.into(), span.state.into())
    }

    fn add_run(&mut self, first: Point, length: i64, state: i64) -> Result<()> {
        Self::check_length(self.cells.len() as u128 + length as u128)?;
        self.cells.extend((0..length).map(|along| (first.offset(along, 0), state)));
        Ok(())
    }

    /// Reads the body of an RLE, or a picture if the text has a `*`. Like Golly, it ignores other characters.
    pub fn parse(text: &str) -> Result<Self> {
        if text.contains('*') {
            let rows = text
                .split('\n')
                .map(|row| row.replace(|letter| !".*".contains(letter), ""))
                .filter(|row| !row.is_empty());
            let cells = rows
                .zip(0..)
                .flat_map(|(row, y)| Vec::from_iter(row.match_indices('*').map(|(x, _)| (Point::new(x as i64, y), 1))));
            return Ok(Self { cells: cells.collect(), has_states: false });
        }
        let has_states = text.contains(|letter| matches!(letter, '.' | 'A'..='X' | 'p'..='y'));
        let mut array = Self { cells: Vec::new(), has_states };
        let mut at = Point::default();
        let mut count = 0u32;
        let mut letters = text.bytes().take_while(|&letter| letter != b'!').peekable();
        while let Some(letter) = letters.next() {
            let length = i64::from(count.max(1));
            count = match letter {
                b'0'..=b'9' => count
                    .checked_mul(10)
                    .and_then(|tens| tens.checked_add((letter - b'0').into()))
                    .context("a run is too long")?,
                _ => 0,
            };
            let of_capital = |capital: u8| i64::from(capital - b'A') + 1;
            let state = match letter {
                b'b' | b'.' => 0,
                b'o' => 1,
                b'A'..=b'X' => of_capital(letter),
                b'p'..=b'y' => letters
                    .next_if(|next| (b'A'..=b'X').contains(next))
                    .map_or(1, |capital| 24 * i64::from(letter - b'o') + of_capital(capital)),
                _ => {
                    at = if letter == b'$' { Point::new(0, at.y + length) } else { at };
                    continue;
                }
            };
            array.add_run(at, if state > 0 { length } else { 0 }, state)?;
            at.x += length;
        }
        Ok(array)
    }

    /// Moves and turns the cells as six arguments say, from `first` on: an offset in x and y, then a 2×2 matrix.
    pub fn transformed(mut self, arguments: &Arguments, first: usize) -> Result<Self> {
        let mut numbers = [0, 0, 1, 0, 0, 1];
        for (at, number) in numbers.iter_mut().enumerate() {
            *number = arguments.integer_or(first + at, *number)?;
        }
        let [x0, y0, xx, xy, yx, yy] = numbers;
        for (cell, _) in &mut self.cells {
            let along = |offset: i64, by_x: i64, by_y: i64| {
                cell.x.checked_mul(by_x)?.checked_add(cell.y.checked_mul(by_y)?)?.checked_add(offset)
            };
            let (x, y) = along(x0, xx, xy).zip(along(y0, yx, yy)).context(Rect::beyond_the_plane())?;
            *cell = Point::new(x, y);
        }
        Ok(self)
    }

    pub fn shifted(mut self, x: i64, y: i64) -> Self {
        for (cell, _) in &mut self.cells {
            *cell = cell.offset(x, y);
        }
        self
    }

    pub fn tree(&self, rule: Rule) -> Result<Quadtree> {
        // Of two entries for one cell, the later counts.
        let mut cells = Vec::from_iter(self.cells.iter().rev().copied());
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        cells.dedup_by_key(|(cell, _)| *cell);
        let mut tree = TreeBuilder::default();
        for (cell, state) in cells.into_iter().filter(|&(_, state)| state != 0) {
            ensure!(Rect::PLANE.holds(cell), Rect::beyond_the_plane());
            tree.add(cell, 1, checked_state(state, rule)?)?;
        }
        Ok(tree.finish())
    }

    pub fn numbers(&self) -> Vec<i64> {
        let each = 2 + usize::from(self.has_states);
        let mut numbers =
            Vec::from_iter(self.cells.iter().flat_map(|&(cell, state)| [cell.x, cell.y, state].into_iter().take(each)));
        if self.has_states && !numbers.is_empty() && numbers.len() % 2 == 0 {
            numbers.push(0);
        }
        numbers
    }
}

impl From<CellArray> for Value {
    fn from(array: CellArray) -> Self {
        Self::Integers(array.numbers())
    }
}

#[inline]
pub(super) fn checked_state(state: i64, rule: Rule) -> Result<u8> {
    ensure!((0..rule.states().into()).contains(&state), "the rule {rule} has no state {state}");
    Ok(state as u8)
}
