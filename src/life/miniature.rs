//! A pattern made small enough for a picture.

use super::cells::Cells;
use super::pattern::{Pattern, Span};
use super::quadtree::LEAF_LEVEL;
use super::rect::Rect;

impl Cells {
    /// The trimmed pattern, scaled down to at most `side` cells a side. A cell of the result lives if any cell under it
    /// does.
    pub fn miniature(&self, side: u32) -> Pattern {
        let Some(bounds) = self.bounds() else { return Pattern::default() };
        let tree = match self {
            Self::Spans(pattern) => return shrunk(pattern, side),
            Self::Tree { tree } => tree,
        };
        let level =
            (bounds.longer_side() / i64::from(side)).checked_ilog2().filter(|&level| level >= LEAF_LEVEL.into());
        let Some(level) = level else { return shrunk(&tree.pattern(bounds), side) };
        let mut squares = Vec::new();
        let Ok(()) = tree.squares::<std::convert::Infallible>(level as u8, bounds, |_, place| {
            let last = place.end().offset(-1 - bounds.x, -1 - bounds.y);
            squares.push(Span { x: (last.x >> level) as u32, y: (last.y >> level) as u32, length: 1, state: 1 });
            Ok(())
        });
        shrunk(&Pattern::from_unsorted(squares), side)
    }
}

fn shrunk(pattern: &Pattern, side: u32) -> Pattern {
    let pattern = pattern.trimmed();
    let [width, height] = pattern.bounds().map_or([1, 1], Rect::small_sides);
    let scale = width.max(height).div_ceil(side);
    if scale == 1 {
        return pattern;
    }
    let columns = width.div_ceil(scale);
    let mut states = vec![0; (columns * height.div_ceil(scale)) as usize];
    for span in pattern.spans() {
        let row = span.y / scale * columns;
        states[(row + span.x / scale) as usize..(row + span.end().div_ceil(scale)) as usize].fill(span.state);
    }
    let cells = (0..).zip(states).filter(|&(_, state)| state > 0);
    Pattern::from_unsorted(
        cells.map(|(at, state)| Span { x: at % columns, y: at / columns, length: 1, state }).collect(),
    )
}
