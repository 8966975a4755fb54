//! Where and when a cell is stepped, as far as any rule can tell.

use super::generation::Generation;

/// Which of a cell's column, its row and its generation are odd. No rule has a longer period than 2, in space or in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Phase {
    pub column: bool,
    pub row: bool,
    pub generation: bool,
}

impl Phase {
    pub const EVEN: Self = Self { column: false, row: false, generation: false };

    /// The phase of the cell that lies so far across and down.
    pub fn moved(self, across: impl Into<i64>, down: impl Into<i64>) -> Self {
        Self { column: self.column ^ (across.into() % 2 != 0), row: self.row ^ (down.into() % 2 != 0), ..self }
    }

    pub fn later(self, generations: u64) -> Self {
        Self { generation: self.generation ^ (generations % 2 == 1), ..self }
    }

    /// Whether the cell points up, if cells are triangles. The others point down.
    pub fn points_up(self) -> bool {
        self.column != self.row
    }
}

/// The phase that a cell in an even column and row has at a generation.
impl From<Generation> for Phase {
    fn from(generation: Generation) -> Self {
        Self::EVEN.later(generation)
    }
}
