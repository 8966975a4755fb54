//! The shapes that cells can have.

/// Cells are always held in rows and columns. The tiling says how those are drawn, flipped and turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Tiling {
    #[default]
    Squares,
    /// A cell touches all its eight neighbours but the north-east and the south-west.
    Hexagons,
    /// A cell points down if its column and its row are both even or both odd, and otherwise up.
    Triangles,
}
