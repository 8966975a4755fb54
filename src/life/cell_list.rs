//! Small patterns on an endless plane, as plain lists of cells.

use super::orientation::Orientation;
use super::pattern::{Pattern, Span};
use super::phase::Phase;
use super::rect::{Point, Rect};
use super::rule::{BOUNDARY, Rule};

/// A cell's place and state. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub y: i32,
    pub x: i32,
    pub state: u8,
}

impl Cell {
    pub fn live(x: i32, y: i32) -> Self {
        Self { y, x, state: 1 }
    }

    pub fn point(self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    /// The distance in a chess king's moves.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    pub fn shifted(self, [x, y]: [i32; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    /// Flipped and turned about the origin.
    pub fn oriented(self, orientation: Orientation) -> Self {
        let [x, y] = orientation.apply([self.x, self.y]);
        Self { x, y, ..self }
    }
}

/// The cells that are not dead, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellList(pub(super) Vec<Cell>);

impl CellList {
    pub fn of(pattern: &Pattern) -> Self {
        let cells =
            |span: Span| (span.x..span.end()).map(move |x| Cell { y: span.y as i32, x: x as i32, state: span.state });
        Self(pattern.spans().flat_map(cells).collect())
    }

    /// The cells of a pattern, with its origin moved by up to one cell to a column and a row that have this phase.
    pub fn in_phase(pattern: &Pattern, origin: Phase) -> Self {
        Self::of(pattern).shifted([origin.column.into(), origin.row.into()])
    }

    /// The cells as a pattern, moved as near to the origin as the rule allows without changing what they do.
    pub fn pattern_in_phase(&self, rule: Rule) -> Pattern {
        let first = self.bounds().map(Rect::corner).unwrap_or_default();
        let period = i64::from(rule.space_period());
        self.shifted([first.x, first.y].map(|along| (along.rem_euclid(period) - along) as i32)).pattern_from_origin()
    }

    /// The cells as a pattern, with the corner of their bounds at the origin.
    pub fn pattern(&self) -> Pattern {
        self.trimmed().pattern_from_origin()
    }

    /// The cells as a pattern, where they are. None may be left of the origin or above it.
    pub fn pattern_from_origin(&self) -> Pattern {
        self.iter().map(|cell| Span { x: cell.x as u32, y: cell.y as u32, length: 1, state: cell.state }).collect()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let (first, last) = (self.first()?, self.last()?);
        let (left, right) =
            self.iter().fold((first.x, first.x), |(left, right), cell| (left.min(cell.x), right.max(cell.x)));
        Some(Rect::spanning(Cell::live(left, first.y).point(), Cell::live(right, last.y).point()))
    }

    pub fn shifted(&self, by: [i32; 2]) -> Self {
        Self(self.iter().map(|cell| cell.shifted(by)).collect())
    }

    /// The same cells, with the corner of their bounds at the origin.
    pub fn trimmed(&self) -> Self {
        self.shifted(self.bounds().map_or([0; 2], |bounds| [-bounds.x as i32, -bounds.y as i32]))
    }

    pub fn oriented(&self, orientation: Orientation) -> Self {
        self.iter().map(|cell| cell.oriented(orientation)).collect()
    }

    pub fn filtered(&self, is_kept: impl Fn(Cell) -> bool) -> Self {
        Self(self.iter().copied().filter(|&cell| is_kept(cell)).collect())
    }

    /// Under History and Super, only what decides which cells live: the live ones in state 1, and the boundaries.
    pub fn without_marks(&self, rule: Rule) -> Self {
        let bare = |state: u8| if rule.has_marks() && state != BOUNDARY { state % 2 } else { state };
        Self(self.iter().map(|&cell| Cell { state: bare(cell.state), ..cell }).filter(|cell| cell.state != 0).collect())
    }

    pub fn holds(&self, cell: Cell) -> bool {
        self.binary_search(&cell).is_ok()
    }

    /// The state at a cell's place.
    #[cfg(test)]
    pub fn state_at(&self, place: Cell) -> u8 {
        self.binary_search_by_key(&(place.y, place.x), |cell| (cell.y, cell.x)).map_or(0, |index| self[index].state)
    }

    pub fn holds_all(&self, other: &Self) -> bool {
        other.iter().all(|&cell| self.holds(cell))
    }

    /// How far it has moved since it was `earlier`, if it has the same shape.
    pub fn shift_since(&self, earlier: &Self) -> Option<[i32; 2]> {
        let shift = self.first().zip(earlier.first()).map_or([0; 2], |(now, then)| [now.x - then.x, now.y - then.y]);
        (self.len() == earlier.len() && self.iter().zip(earlier.iter()).all(|(now, then)| *now == then.shifted(shift)))
            .then_some(shift)
    }

    /// The parts whose live cells touch by a side or a corner.
    pub fn islands(&self) -> Vec<Self> {
        let mut islands = Vec::new();
        let mut is_taken = vec![false; self.len()];
        while let Some(first) = is_taken.iter().position(|is_taken| !is_taken) {
            let mut island = Vec::new();
            let mut frontier = vec![first];
            is_taken[first] = true;
            while let Some(index) = frontier.pop() {
                island.push(self[index]);
                let near = (0..9).filter_map(|square| {
                    self.binary_search(&self[index].shifted([square % 3 - 1, square / 3 - 1])).ok()
                });
                frontier.extend(near.filter(|&near| !std::mem::replace(&mut is_taken[near], true)));
            }
            islands.push(island.into_iter().collect());
        }
        islands
    }
}

impl std::ops::Deref for CellList {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.0
    }
}

impl std::borrow::Borrow<[Cell]> for CellList {
    fn borrow(&self) -> &[Cell] {
        &self.0
    }
}

/// The cells may come in any order, and more than once.
impl FromIterator<Cell> for CellList {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }
}
