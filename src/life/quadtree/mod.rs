//! Cells of an open plane as a tree of squares, in which equal squares can be one node. A tree never
//! changes, so a copy costs nothing and any thread may read it.

mod builder;
mod edit;
mod long_runs;
mod node;
mod packing;
mod read;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use builder::TreeBuilder;
pub(crate) use edit::Merge;
pub(crate) use node::{LEAF_LEVEL, LeafRows, Node, Square, address};
pub(crate) use tree::Quadtree;
