//! The tab of a soup search.

mod finds;
mod job;
mod tab;
mod wall;

pub(super) use tab::{SearchContext, SearchTab};
