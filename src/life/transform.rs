//! Flips and quarter turns of a pattern.

use serde::{Deserialize, Serialize};

use super::{Pattern, PatternBuilder, Rect, Run};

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

    /// Transforms a pattern within a frame of the given size, whose corner is the origin.
    pub fn apply(self, pattern: &Pattern, width: u32, height: u32) -> Pattern {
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
    let mut runs = pattern.runs().peekable();
    while let Some(run) = runs.next() {
        row.push(Run { x: width - run.end(), ..run });
        if runs.peek().is_none_or(|next| next.y != run.y) {
            row.drain(..).rev().for_each(|run| mirrored.push(run));
        }
    }
    mirrored.finish()
}

/// Packs each column on its own, which takes about as much memory as the result.
fn transpose(pattern: &Pattern) -> Pattern {
    let width = pattern.bounds().map_or(0, |bounds| bounds.end().x);
    let mut columns: Vec<Option<Box<PatternBuilder>>> = (0..width).map(|_| None).collect();
    for run in pattern.runs() {
        for x in run.x..run.end() {
            columns[x as usize].get_or_insert_default().push(Run { x: run.y, y: x, length: 1, ..run });
        }
    }
    let mut transposed = PatternBuilder::default();
    for column in columns.into_iter().flatten() {
        column.finish().runs().for_each(|run| transposed.push(run));
    }
    transposed.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::picture;

    #[test]
    fn each_transform_moves_the_cells_where_it_says() {
        let hook = picture("oo. ..o");
        for (transform, expected) in [
            (Transform::FlipLeftRight, ".oo o.."),
            (Transform::FlipTopBottom, "..o oo."),
            (Transform::Clockwise, ".o .o o."),
            (Transform::Anticlockwise, ".o o. o."),
        ] {
            assert_eq!(transform.apply(&hook, 3, 2), picture(expected), "{transform:?}");
        }
    }
}
