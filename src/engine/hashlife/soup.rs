//! Random cells as a tree. The CPU draws them one by one.

use anyhow::{Result, ensure};

use crate::life::{Point, Quadtree, Rect, TreeBuilder};
use crate::support::{Watch, grouped};

/// Random cells share no squares, so the tree takes a byte for every two.
const MAX_CELLS: u128 = 1 << 30;

pub(super) fn random_tree(area: Rect, planes: u32, state: impl Fn(Point) -> u8, watch: Watch) -> Result<Quadtree> {
    ensure!(
        area.area() <= MAX_CELLS,
        "HashLife fills at most {} cells at random, not {}x{}",
        grouped(MAX_CELLS),
        area.width,
        area.height
    );
    ensure!(Rect::PLANE.contains(area), Rect::beyond_the_plane());
    let mut tree = TreeBuilder::default();
    for y in area.y..area.end().y {
        watch((y - area.y) as f64 / area.height as f64)?;
        for column in area.x >> 4..=(area.end().x - 1) >> 4 {
            let mut rows = [0; 8];
            for x in area.x.max(16 * column)..area.end().x.min(16 * column + 16) {
                let state = state(Point::new(x, y));
                for (bit, row) in rows[..planes as usize].iter_mut().enumerate() {
                    *row |= u16::from((state >> bit) & 1) << (x & 15);
                }
            }
            for (bit, &row) in rows[..planes as usize].iter().enumerate() {
                tree.add_row(column, y, bit, row);
            }
        }
    }
    Ok(tree.finish())
}
