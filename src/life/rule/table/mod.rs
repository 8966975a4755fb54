//! Rules from Golly's `.rule` files. `docs/reference/rules.md` describes the format.

mod file;
mod lines;
mod masks;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub(crate) use file::{Logic, Table};
pub(crate) use masks::RowMasks;
pub(crate) use tree::DecisionTree;
