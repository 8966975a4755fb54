//! A square of 128 by 128 cells at one bit each, which is stepped and searched a row at a time.

use std::ops::Range;

use crate::life::{Cell, CellList, RowStepper, Rule, columns_of};

pub(super) const SIDE: usize = 128;

/// Bit x of a row is the cell in column x.
#[derive(Clone)]
pub(super) struct Bitmap {
    rows: [u128; SIDE],
    /// From the first row that has a cell to the last.
    used: Range<usize>,
}

impl Bitmap {
    pub const EMPTY: Self = Self { rows: [0; SIDE], used: 0..0 };

    /// The other rows are empty.
    pub fn from_rows(rows: Range<usize>, mut row: impl FnMut(usize) -> u128) -> Self {
        let mut bitmap = Self { used: rows.clone(), ..Self::EMPTY };
        for y in rows {
            bitmap.rows[y] = row(y);
        }
        while !bitmap.used.is_empty() && bitmap.rows[bitmap.used.start] == 0 {
            bitmap.used.start += 1;
        }
        while !bitmap.used.is_empty() && bitmap.rows[bitmap.used.end - 1] == 0 {
            bitmap.used.end -= 1;
        }
        bitmap
    }

    /// Those of the cells that lie within the square.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let (mut rows, side) = ([0; SIDE], 0..SIDE as i32);
        for cell in cells.into_iter().filter(|cell| side.contains(&cell.x) && side.contains(&cell.y)) {
            rows[cell.y as usize] |= 1 << cell.x;
        }
        Self::from_rows(0..SIDE, |y| rows[y])
    }

    pub fn cells(&self) -> CellList {
        let row = |y: usize| columns_of(self.rows[y]).map(move |x| Cell::live(x as i32, y as i32));
        self.used.clone().flat_map(row).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    pub fn first(&self) -> Option<Cell> {
        self.used.clone().next().map(|y| Cell::live(self.rows[y].trailing_zeros() as i32, y as i32))
    }

    /// Whether it has a cell in the outermost `margin` rows or columns.
    pub fn nears_the_edge(&self, margin: usize) -> bool {
        let columns = self.rows[self.used.clone()].iter().fold(0, |columns, row| columns | row);
        let across = columns.leading_zeros().min(columns.trailing_zeros()) as usize;
        !self.is_empty() && across.min(self.used.start).min(SIDE - self.used.end) < margin
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.used.clone().any(|y| self.rows[y] & other.rows[y] != 0)
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::from_rows(self.used.clone(), |y| self.rows[y] & other.rows[y])
    }

    pub fn without(&self, other: &Self) -> Self {
        Self::from_rows(self.used.clone(), |y| self.rows[y] & !other.rows[y])
    }

    pub fn add(&mut self, other: &Self) {
        if self.is_empty() {
            self.used = other.used.clone();
        }
        for y in other.used.clone() {
            self.rows[y] |= other.rows[y];
            self.used = self.used.start.min(y)..self.used.end.max(y + 1);
        }
    }

    /// Whether the two have the same shape, wherever they are.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (self.first(), other.first()) else { return false };
        let (left, right) = if own.x <= theirs.x { (self, other) } else { (other, self) };
        let (shift, mut pairs) = (own.x.abs_diff(theirs.x), left.used.clone().zip(right.used.clone()));
        self.used.len() == other.used.len() && pairs.all(|(a, b)| left.rows[a].rotate_left(shift) == right.rows[b])
    }

    /// With every cell that one of these could affect: those within two cells, the far corners only if asked.
    pub fn grown(&self, with_corners: bool) -> Self {
        Self::from_rows(self.rows_within(2), |y| {
            let spread = |row: u128| row | row << 1 | row >> 1;
            let (near, far) = (self.row(y, -1) | self.rows[y] | self.row(y, 1), self.row(y, -2) | self.row(y, 2));
            spread(spread(near | if with_corners { far } else { 0 }) | far)
        })
    }

    fn rows_within(&self, margin: usize) -> Range<usize> {
        self.used.start.saturating_sub(margin)..(self.used.end + margin).min(SIDE)
    }

    fn row(&self, y: usize, down: isize) -> u128 {
        self.rows.get(y.wrapping_add_signed(down)).copied().unwrap_or(0)
    }
}

/// Steps bitmaps under a rule of two states without B0.
pub(super) struct BitmapStepper {
    rows: RowStepper,
    pub joins_corners: bool,
}

impl BitmapStepper {
    pub fn new(rule: Rule) -> Self {
        Self {
            rows: RowStepper::new(rule.transitions().expect("a rule that has a census has transitions")),
            joins_corners: rule.joins_corners(),
        }
    }

    pub fn step(&self, cells: &Bitmap) -> Bitmap {
        Bitmap::from_rows(cells.rows_within(1), |y| self.rows.step([cells.row(y, -1), cells.rows[y], cells.row(y, 1)]))
    }
}
