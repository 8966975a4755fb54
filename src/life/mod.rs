//! The game itself: rules, grids, patterns and soups, with no GPU in sight.

mod generation;
mod grid;
mod pattern;
pub(crate) mod reference;
mod rule;
mod serde_text;
mod soup;
mod stroke;
#[cfg(test)]
pub(crate) mod testing;
mod transform;

pub(crate) use generation::{Generation, LAST_GENERATION};
pub(crate) use grid::{Edges, Grid, GridSize, MAX_SIDE, Piece, Point, Rect};
pub(crate) use pattern::{Pattern, PatternBuilder, Span};
pub(crate) use rule::{Counts, NAMED_RULES, Rule, Transitions};
pub(crate) use soup::{Density, GreyPicture, ShapedSoup, Soup, SoupShape, Symmetry, Terrain};
pub(crate) use stroke::Stroke;
pub(crate) use transform::Transform;
