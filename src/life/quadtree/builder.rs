//! Makes a tree from cells that come in any order.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::node::{Bitmap, Node, Square};
use super::tree::Quadtree;
use crate::life::grid::{Point, Rect};
use crate::life::pattern::Pattern;
use crate::support::grouped;

/// A few bytes of RLE can ask for a row of any length. These take about a gigabyte.
const MOST_LEAVES: u64 = 8_000_000;

#[derive(Default)]
pub(crate) struct TreeBuilder {
    /// For each bit of the states, the leaves by their column and row from the centre.
    planes: Vec<FxHashMap<[i64; 2], Bitmap>>,
}

impl TreeBuilder {
    /// Adds some cells of one row. Cells that are added twice must have the same state.
    pub fn add(&mut self, first: Point, length: i64, state: u8) -> Result<()> {
        ensure!(Rect::PLANE.contains(Rect::new(first, length, 1)), Rect::beyond_the_plane());
        self.check_room_for(length as u64 / 16)?;
        for column in first.x >> 4..=(first.x + length - 1) >> 4 {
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
        self.check_room_for(pattern.population() / 256)?;
        pattern.spans().try_for_each(|span| self.add(at.offset(span.x, span.y), span.length.into(), span.state))
    }

    fn check_room_for(&self, leaves: u64) -> Result<()> {
        let held = self.planes.iter().map(FxHashMap::len).fold(0, usize::max) as u64;
        ensure!(
            held + leaves <= MOST_LEAVES,
            "the pattern covers more than the limit of {} squares of 16x16 cells; only macrocell can hold more",
            grouped(MOST_LEAVES)
        );
        Ok(())
    }

    pub fn finish(self) -> Quadtree {
        let mut squares: FxHashMap<[i64; 2], Square> = FxHashMap::default();
        for place in self.planes.iter().flat_map(FxHashMap::keys) {
            squares.entry(*place).or_insert_with(|| {
                let plane = |bit: usize| self.planes.get(bit).and_then(|plane| plane.get(place).copied());
                Node::leaf(&std::array::from_fn::<_, 8, _>(|bit| plane(bit).unwrap_or_default())[..self.planes.len()])
            });
        }
        drop(self);
        while squares.keys().flatten().any(|at| !(-1..=0).contains(at)) {
            let mut larger: FxHashMap<[i64; 2], [Square; 4]> = FxHashMap::default();
            for ([x, y], square) in squares {
                larger.entry([x >> 1, y >> 1]).or_default()[(y & 1) as usize * 2 + (x & 1) as usize] = square;
            }
            squares = larger.into_iter().map(|(place, quarters)| (place, Node::join(quarters))).collect();
        }
        let root = Node::join([[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|place| squares.remove(&place).flatten()));
        Quadtree::new(root).expect("every cell was on the plane")
    }
}

impl Quadtree {
    /// A pattern with its origin at `at`.
    pub fn of(pattern: &Pattern, at: Point) -> Result<Self> {
        let mut builder = TreeBuilder::default();
        builder.add_pattern(pattern, at)?;
        Ok(builder.finish())
    }
}
