//! The engines and the comparison that these tests share.

use std::sync::Arc;

use crate::engine::contract::Engine;
use crate::engine::messages::Skipping;
use crate::engine::shape::Kernel;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::engine::texture::step::Tuning;
use crate::gpu::Gpu;
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::{Edges, Grid, Rule, Soup};
use crate::support::UNWATCHED;

/// A kernel that the adapter lacks fails its tests, unless whoever runs them has said that it has no subgroups.
pub(super) fn available(kernel: Kernel) -> Kernel {
    let is_waived = std::env::var_os("TORUS_LIFE_NO_SUBGROUPS").is_some();
    assert!(gpu().has_subgroups() || is_waived, "this adapter has no subgroups; set TORUS_LIFE_NO_SUBGROUPS=1");
    if kernel == Kernel::Subgroup && !gpu().has_subgroups() { Kernel::Portable } else { kernel }
}

pub(super) const KERNELS: [Kernel; 2] = [Kernel::Subgroup, Kernel::Portable];

pub(super) fn engine(kernel: Kernel) -> Box<dyn Engine> {
    tuned_engine(gpu(), Tuning { kernel: Some(available(kernel)), skipping: Skipping::Never, ..Tuning::default() })
}

pub(super) fn sparse_engine(gpu: Arc<Gpu>) -> Box<dyn Engine> {
    tuned_engine(gpu, Tuning { skipping: Skipping::Always, ..Tuning::default() })
}

#[track_caller]
pub(super) fn assert_steps(
    engine: &mut Box<dyn Engine>,
    board: &Board,
    rule: Rule,
    edges: Edges,
    from: u64,
    steps: u64,
) {
    engine.set_board(board, rule, edges, from);
    engine.advance(steps);
    let expected = board.advance(rule, edges, from, steps);
    engine.board().assert_same(&expected, &format!("{rule}, {edges:?}, {steps} steps from {from}"));
    let count = engine.count(None, UNWATCHED).unwrap();
    let pattern = expected.pattern();
    let population = expected.cells.iter().filter(|&&state| rule.is_counted(state)).count();
    assert_eq!((count.generation, count.population), (from + steps, population as u128));
    assert_eq!(count.bounds, pattern.bounds().map(|bounds| bounds.shifted(engine.grid().rect().corner())));
}

pub(super) fn soup_world(size: &str, soup: Soup) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus(size.parse().unwrap()), soup);
    engine
}
