//! The game itself: rules, grids, patterns and soups, with no GPU in sight.

mod apgcode;
mod bits;
mod cell_list;
mod cells;
mod circuit;
mod circuit_search;
mod edges;
mod generation;
mod grid;
mod grid_size;
mod miniature;
mod orientation;
mod pattern;
mod phase;
mod presets;
mod quadtree;
mod rect;
pub(crate) mod reference;
mod rule;
mod serde_text;
mod soup;
mod stroke;
#[cfg(test)]
pub(crate) mod testing;
mod tiling;
mod transform;

pub(crate) use apgcode::{apgcode, decode_apgcode, looks_like_apgcode, shape_code};
pub(crate) use bits::set_bits;
pub(crate) use cell_list::{Cell, CellList};
pub(crate) use cells::Cells;
pub(crate) use circuit::{Circuit, Gate, Wire};
pub(crate) use edges::{Axis, Edges, Ending};
pub(crate) use generation::{Generation, LAST_GENERATION};
pub(crate) use grid::{Grid, Piece};
pub(crate) use grid_size::{GridSize, MAX_SIDE};
pub(crate) use orientation::Orientation;
pub(crate) use pattern::{Pattern, PatternBuilder, Span};
pub(crate) use phase::Phase;
pub(crate) use quadtree::{LEAF_LEVEL, LeafRows, Merge, Node, Quadtree, Square, TreeBuilder, address};
pub(crate) use rect::{Point, Rect};
pub(crate) use rule::{
    BOUNDARY, Conversion, Counts, DecisionTree, Larger, Listed, Logic, Marks, Neighbourhood, PRESETS, Preset, RowMasks,
    Rule, SmallNeighbourhood, Table, Transitions, UnknownName, Weights, aged, count_circuit, limits_of, live_circuit,
    marked_circuit, places_of, random_rule_like, row_counts_circuit, rule_circuit, small_square_circuit,
    square_circuit, state_weight_circuit, table_circuit, weighted_circuit,
};
pub(crate) use soup::{Density, GreyPicture, ShapedSoup, Soup, SoupShape, Symmetry, Terrain};
pub(crate) use stroke::Stroke;
pub(crate) use tiling::Tiling;
pub(crate) use transform::Transform;
