//! The cells under one movement of the brush.

use serde::{Deserialize, Serialize};

use super::{Grid, GridSize, Pattern, Point, Rect, Span};

/// An unbroken line, drawn with a square brush.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stroke {
    pub from: Point,
    pub to: Point,
    /// The side of the brush, in cells.
    pub brush: u16,
}

impl Stroke {
    pub fn bounds(self) -> Rect {
        let line = Rect::spanning(self.from, self.to);
        let extra = i64::from(self.brush.saturating_sub(1));
        let corner = self.dab(line.corner()).corner();
        Rect::new(corner, line.width.saturating_add(extra), line.height.saturating_add(extra))
    }

    /// The bounds of one or more strokes.
    pub fn bounds_of(strokes: &[Self]) -> Rect {
        strokes.iter().map(|stroke| stroke.bounds()).reduce(Rect::union).expect("there is a stroke")
    }

    /// The cells that some strokes cover, and the place of their origin. In an endless direction, the strokes are no
    /// further apart than a grid is wide.
    pub fn cells(strokes: &[Self], state: u8, grid: Grid) -> (Pattern, Point) {
        let room = grid.room_along(Self::bounds_of(strokes));
        let size = GridSize::new(room.width as u64, room.height as u64).expect("the strokes fit a grid");
        let grid = Grid { size, ..grid };
        let corner = size.rect().corner();
        let rows = strokes.iter().flat_map(|stroke| stroke.rows());
        let pieces =
            rows.flat_map(|row| grid.pieces(row.shifted(corner.offset(-room.x, -room.y)))).map(|piece| piece.rect);
        let spans = pieces.map(|Rect { x, y, width, .. }| Span {
            x: (x - corner.x) as u32,
            y: (y - corner.y) as u32,
            length: width as u32,
            state,
        });
        (Pattern::from_unsorted(spans.collect()), room.corner())
    }

    fn rows(self) -> Vec<Rect> {
        let bounds = self.bounds();
        let line = Rect::spanning(self.from, self.to);
        let steps = line.longer_side() - 1;
        let along =
            |from: i64, to: i64, step: i64| from + (2 * (to - from) * step + steps).div_euclid(2 * steps.max(1));

        let mut rows = vec![(i64::MAX, i64::MIN); bounds.height as usize];
        for step in 0..=steps {
            let dab = self.dab(Point::new(along(self.from.x, self.to.x, step), along(self.from.y, self.to.y, step)));
            for (left, right) in &mut rows[(dab.y - bounds.y) as usize..][..dab.height as usize] {
                *left = dab.x.min(*left);
                *right = dab.end().x.max(*right);
            }
        }

        let spans = rows.into_iter().zip(bounds.y..).filter(|((left, right), _)| left < right);
        spans.map(|((left, right), y)| Rect::new(Point::new(left, y), right - left, 1)).collect()
    }

    /// The cells under the brush at one place.
    fn dab(self, at: Point) -> Rect {
        Rect::around(at, self.brush, self.brush)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::picture;

    fn cells(from: (i64, i64), to: (i64, i64), brush: u16) -> Pattern {
        let stroke = Stroke { from: Point::new(from.0, from.1), to: Point::new(to.0, to.1), brush };
        Stroke::cells(&[stroke], 1, Grid::torus("6x4".parse().unwrap())).0
    }

    #[test]
    fn a_line_has_no_gaps() {
        assert_eq!(cells((-3, -2), (2, 0), 1), picture("oo.... ..oo.. ....oo"));
        assert_eq!(cells((2, 0), (-3, -2), 1), picture("oo.... ..oo.. ....oo"));
    }

    #[test]
    fn a_wide_brush_wraps_round_the_corner() {
        assert_eq!(cells((-3, -2), (-3, -2), 3), picture("oo...o oo...o ...... oo...o"));
        assert_eq!(cells((0, 0), (9, 9), 50).population(), 24);
    }
}
