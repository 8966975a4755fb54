//! Flips and quarter turns of a pattern.

use serde::{Deserialize, Serialize};

use super::{Cell, Pattern, PatternBuilder, Rect, Rule, Span, Tiling};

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

    /// Whether the rows and columns of a pattern can simply be flipped and turned, under some rule.
    pub fn suits(rule: Rule) -> bool {
        rule.tiling() == Tiling::Squares && !rule.has_blocks()
    }

    /// Where a cell goes under a rule that [`Self::suits`] refuses. On hexagons and triangles a turn is a sixth of the
    /// way round. It is about the origin, which is the corner of a block or a triangle that points down, so whole
    /// blocks stay whole.
    pub fn on_lattice(self, Cell { x, y, state }: Cell, tiling: Tiling) -> Cell {
        // The middle of a triangle from a corner of the origin's, across and in thirds of a row down.
        let (across, down) = (x - 1, 3 * y + 1 + (x + y).rem_euclid(2));
        let triangle_at = |across: i32, down: i32| [across / 2 + 1, (down / 2).div_euclid(3)];
        let [x, y] = match (tiling, self) {
            (Tiling::Squares, Self::FlipLeftRight) => [1 - x, y],
            (Tiling::Squares | Tiling::Triangles, Self::FlipTopBottom) => [x, 1 - y],
            (Tiling::Squares, Self::Clockwise) => [1 - y, x],
            (Tiling::Squares, Self::Anticlockwise) => [y, 1 - x],
            // Each row lies half a cell to the left of the one above.
            (Tiling::Hexagons, Self::FlipLeftRight) => [y - x, y],
            (Tiling::Hexagons, Self::FlipTopBottom) => [x - y, -y],
            (Tiling::Hexagons, Self::Clockwise) => [x - y, x],
            (Tiling::Hexagons, Self::Anticlockwise) => [y, y - x],
            (Tiling::Triangles, Self::FlipLeftRight) => [-x, y],
            (Tiling::Triangles, Self::Clockwise) => triangle_at(across - down, down + 3 * across),
            (Tiling::Triangles, Self::Anticlockwise) => triangle_at(across + down, down - 3 * across),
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
            for span in row.drain(..).rev() {
                mirrored.push(span);
            }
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
        for span in column.finish().spans() {
            transposed.push(span);
        }
    }
    transposed.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::picture;

    #[test]
    fn on_a_lattice_each_transform_keeps_to_the_rule_and_its_turns_go_round() {
        use crate::life::CellList;
        let cells = CellList::of(&crate::life::testing::random_board(9, 9, 2, 5).pattern());
        for (rule, turns) in [("B2/S34H", 6), ("B4/S345L", 6), ("B2/S12LE", 6), ("Critters", 4)] {
            let rule: Rule = rule.parse().unwrap();
            let next = |cells: &CellList| crate::engine::SmallWorld::alone(cells, rule, 0).advance(3).cells();
            let moved = |cells: &CellList, by: Transform| {
                CellList::from_iter(cells.iter().map(|&at| by.on_lattice(at, rule.tiling())))
            };
            for (transform, order) in [
                (Transform::FlipLeftRight, 2),
                (Transform::FlipTopBottom, 2),
                (Transform::Clockwise, turns),
                (Transform::Anticlockwise, turns),
            ] {
                assert_eq!(next(&moved(&cells, transform)), moved(&next(&cells), transform), "{rule}");
                let mut images =
                    std::iter::successors(Some(moved(&cells, transform)), |last| Some(moved(last, transform)));
                assert_eq!(images.position(|image| image == cells), Some(order - 1), "{rule}: {transform:?}");
            }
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
