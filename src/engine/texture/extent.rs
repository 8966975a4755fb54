//! The part of a world that the textures hold.

use crate::life::{Grid, Piece, Point, Rect};

/// The whole of a bounded grid. Along an endless axis it is only as long as the cells need, and lies where they do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub grid: Grid,
    /// Where the grid's origin is in the world.
    pub centre: Point,
}

impl From<Grid> for Extent {
    fn from(grid: Grid) -> Self {
        Self { grid, centre: Point::default() }
    }
}

/// The methods of a [`Grid`], in the world's coordinates.
impl Extent {
    pub fn rect(self) -> Rect {
        self.grid.rect().shifted(self.centre)
    }

    pub fn index(self, cell: Point) -> [u32; 2] {
        self.grid.index(cell.offset(-self.centre.x, -self.centre.y))
    }

    pub fn clip(self, rect: Rect) -> Option<Rect> {
        self.grid.clip(self.inward(rect)).map(|rect| rect.shifted(self.centre))
    }

    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = Piece> {
        self.grid.pieces(self.inward(rect)).into_iter().map(move |Piece { rect, source }| Piece {
            rect: rect.shifted(self.centre),
            source: source.offset(self.centre.x, self.centre.y),
        })
    }

    fn inward(self, rect: Rect) -> Rect {
        rect.shifted(Point::new(-self.centre.x, -self.centre.y))
    }
}
