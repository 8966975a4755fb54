//! Makes a tree from cells that come in any order.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::edit::Merge;
use super::long_runs::{LongRun, root_of};
use super::node::{LeafRows, Node, Square};
use super::tree::Quadtree;
use crate::life::pattern::Pattern;
use crate::life::rect::{Point, Rect};
use crate::support::grouped;

/// So many leaves take about a gigabyte if they lie together. One that lies alone has a node of its own at each level.
const MAX_LEAVES: usize = 8_000_000;
/// A run that fills the width of so many leaves is not written into each of them.
const LONG_RUN: i64 = 16;

#[derive(Default)]
pub(crate) struct TreeBuilder {
    /// For each bit of the states, the leaves by their column and row from the centre.
    planes: Vec<FxHashMap<[i64; 2], LeafRows>>,
    long_runs: Vec<LongRun>,
}

impl TreeBuilder {
    /// Adds some cells of one row. Cells that are added twice must have the same state.
    pub fn add(&mut self, first: Point, length: i64, state: u8) -> Result<()> {
        ensure!(Rect::PLANE.contains(Rect::new(first, length, 1)), Rect::beyond_the_plane());
        self.check_room()?;
        let touched = first.x >> 4..(first.x + length + 15) >> 4;
        let mut filled = (first.x + 15) >> 4..(first.x + length) >> 4;
        if filled.end - filled.start >= LONG_RUN {
            self.long_runs.push(LongRun { columns: filled.clone(), y: first.y - Quadtree::CENTRE.y, state });
        } else {
            filled = touched.end..touched.end;
        }
        for column in (touched.start..filled.start).chain(filled.end..touched.end) {
            let before = |x: i64| (1u32 << (x - 16 * column).clamp(0, 16)) - 1;
            for bit in (0..=state.ilog2() as usize).filter(|bit| (state >> bit) & 1 == 1) {
                self.add_row(column, first.y, bit, (before(first.x + length) & !before(first.x)) as u16);
            }
        }
        Ok(())
    }

    /// Sets one bit of the states of some of the 16 cells from x = 16 * `column`, which lie on the plane.
    pub fn add_row(&mut self, column: i64, y: i64, bit: usize, cells: u16) {
        if self.planes.len() <= bit {
            self.planes.resize_with(bit + 1, Default::default);
        }
        let y = y - Quadtree::CENTRE.y;
        self.planes[bit].entry([column, y >> 4]).or_default()[(y & 15) as usize] |= cells;
    }

    pub fn add_pattern(&mut self, pattern: &Pattern, at: Point) -> Result<()> {
        pattern.spans().try_for_each(|span| self.add(at.offset(span.x, span.y), span.length.into(), span.state))
    }

    fn check_room(&self) -> Result<()> {
        ensure!(
            self.planes.iter().all(|leaves| leaves.len() <= MAX_LEAVES),
            "the pattern covers more than the limit of {} squares of 16x16 cells; only macrocell can hold more",
            grouped(MAX_LEAVES as u64)
        );
        Ok(())
    }

    pub fn finish(mut self) -> Quadtree {
        let roots = [root_of(std::mem::take(&mut self.long_runs)), self.root_of_leaves()];
        let [long_runs, leaves] = roots.map(|root| Quadtree::new(root).expect("every cell was on the plane"));
        leaves.merged(&long_runs, Merge::Add)
    }

    fn root_of_leaves(self) -> Square {
        let mut squares: FxHashMap<[i64; 2], Square> = FxHashMap::default();
        for place in self.planes.iter().flat_map(FxHashMap::keys) {
            squares.entry(*place).or_insert_with(|| {
                let plane = |bit: usize| self.planes.get(bit).and_then(|plane| plane.get(place).copied());
                Node::leaf(&std::array::from_fn::<_, 8, _>(|bit| plane(bit).unwrap_or_default())[..self.planes.len()])
            });
        }
        drop(self);
        joined(squares)
    }
}

/// The root above leaves that are known by their column and row from the centre.
fn joined(mut squares: FxHashMap<[i64; 2], Square>) -> Square {
    while squares.keys().flatten().any(|at| !(-1..=0).contains(at)) {
        let mut larger: FxHashMap<[i64; 2], [Square; 4]> = FxHashMap::default();
        for ([x, y], square) in squares {
            larger.entry([x >> 1, y >> 1]).or_default()[(y & 1) as usize * 2 + (x & 1) as usize] = square;
        }
        squares = larger.into_iter().map(|(place, quarters)| (place, Node::join(quarters))).collect();
    }
    Node::join([[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|place| squares.remove(&place).flatten()))
}

impl Quadtree {
    /// A tree of leaves, each given with its top-left corner. The corners must lie on the lattice of leaves.
    pub fn of_leaves(leaves: Vec<(Point, Arc<Node>)>) -> Self {
        let placed = |(corner, leaf): (Point, _)| ([corner.x >> 4, (corner.y - Self::CENTRE.y) >> 4], Some(leaf));
        Self::new(joined(leaves.into_iter().map(placed).collect())).expect("every leaf is on the plane")
    }

    /// A pattern with its origin at `at`.
    pub fn of(pattern: &Pattern, at: Point) -> Result<Self> {
        let mut builder = TreeBuilder::default();
        builder.add_pattern(pattern, at)?;
        Ok(builder.finish())
    }
}
