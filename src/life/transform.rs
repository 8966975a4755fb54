//! Flips and quarter turns of a pattern.

use serde::{Deserialize, Serialize};

use super::{Cell, Pattern, PatternBuilder, Rect, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Transform {
    FlipLeftRight,
    FlipTopBottom,
    Clockwise,
    Anticlockwise,
}

impl Transform {
    /// Where the contents of `frame` end up. Turns are about its middle, and four of them return it.
    pub fn frame(self, frame: Rect) -> Rect {
        match self {
            Self::FlipLeftRight | Self::FlipTopBottom => frame,
            Self::Clockwise | Self::Anticlockwise => Rect::around(frame.middle(), frame.height, frame.width),
        }
    }

    /// Where a cell goes about the origin if the cells are hexagons, so that a turn is a sixth of the way round.
    pub fn on_hexagons(self, cell: Cell) -> Cell {
        let Cell { x, y, state } = cell;
        // Each row lies half a cell to the left of the one above.
        let [x, y] = match self {
            Self::FlipLeftRight => [y - x, y],
            Self::FlipTopBottom => [x - y, -y],
            Self::Clockwise => [x - y, x],
            Self::Anticlockwise => [y, y - x],
        };
        Cell { x, y, state }
    }

    /// Transforms a pattern within a frame of the given size, whose corner is the origin.
    pub fn apply(self, pattern: &Pattern, [width, height]: [u32; 2]) -> Pattern {
        match self {
            Self::FlipLeftRight => mirror(pattern, width),
            Self::FlipTopBottom => transpose(&mirror(&transpose(pattern), height)),
            Self::Clockwise => mirror(&transpose(pattern), height),
            Self::Anticlockwise => transpose(&mirror(pattern, width)),
        }
    }
}

fn mirror(pattern: &Pattern, width: u32) -> Pattern {
    let mut mirrored = PatternBuilder::default();
    let mut row = Vec::new();
    let mut spans = pattern.spans().peekable();
    while let Some(span) = spans.next() {
        row.push(Span { x: width - span.end(), ..span });
        if spans.peek().is_none_or(|next| next.y != span.y) {
            row.drain(..).rev().for_each(|span| mirrored.push(span));
        }
    }
    mirrored.finish()
}

/// Packs each column on its own, which takes about as much memory as the result.
fn transpose(pattern: &Pattern) -> Pattern {
    let width = pattern.bounds().map_or(0, |bounds| bounds.end().x);
    let mut columns: Vec<Option<Box<PatternBuilder>>> = (0..width).map(|_| None).collect();
    for span in pattern.spans() {
        for x in span.x..span.end() {
            columns[x as usize].get_or_insert_default().push(Span { x: span.y, y: x, length: 1, ..span });
        }
    }
    let mut transposed = PatternBuilder::default();
    for column in columns.into_iter().flatten() {
        column.finish().spans().for_each(|span| transposed.push(span));
    }
    transposed.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::picture;

    #[test]
    fn on_hexagons_each_transform_keeps_to_the_rule_and_six_turns_go_round() {
        use crate::life::CellList;
        let next = |cells: &CellList| {
            crate::engine::SmallWorld::alone(cells, "B2/S34H".parse().unwrap(), 0).advance(1).cells()
        };
        let cells = CellList::of(&crate::life::testing::random_board(9, 9, 2, 5).pattern());
        let moved = |cells: &CellList, by: Transform| CellList::from_iter(cells.iter().map(|&at| by.on_hexagons(at)));
        for (transform, order) in [
            (Transform::FlipLeftRight, 2),
            (Transform::FlipTopBottom, 2),
            (Transform::Clockwise, 6),
            (Transform::Anticlockwise, 6),
        ] {
            assert_eq!(next(&moved(&cells, transform)), moved(&next(&cells), transform));
            let mut images = std::iter::successors(Some(moved(&cells, transform)), |last| Some(moved(last, transform)));
            assert_eq!(images.position(|image| image == cells), Some(order - 1), "{transform:?}");
        }
    }

    #[test]
    fn each_transform_moves_the_cells_where_it_says() {
        let hook = picture("oo. ..o");
        for (transform, expected) in [
            (Transform::FlipLeftRight, ".oo o.."),
            (Transform::FlipTopBottom, "..o oo."),
            (Transform::Clockwise, ".o .o o."),
            (Transform::Anticlockwise, ".o o. o."),
        ] {
            assert_eq!(transform.apply(&hook, [3, 2]), picture(expected), "{transform:?}");
        }
    }
}
