//! Points and rectangles of cells.

use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub fn offset(self, x: impl Into<i64>, y: impl Into<i64>) -> Self {
        Self::new(self.x.saturating_add(x.into()), self.y.saturating_add(y.into()))
    }
}

/// A rectangle of cells, by its top-left one. On a torus it may lie across the seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Rect {
    pub x: i64,
    pub y: i64,
    #[serde(deserialize_with = "side")]
    pub width: i64,
    #[serde(deserialize_with = "side")]
    pub height: i64,
}

fn side<'de, D: serde::Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
    u64::deserialize(input)?.try_into().map_err(serde::de::Error::custom)
}

impl Rect {
    /// Every cell that an open plane can hold. It is a macrocell square of level 62.
    pub const PLANE: Self = Self { x: -(1 << 61), y: 1 - (1 << 61), width: 1 << 62, height: 1 << 62 };

    pub fn new(corner: Point, width: impl Into<i64>, height: impl Into<i64>) -> Self {
        Self { x: corner.x, y: corner.y, width: width.into(), height: height.into() }
    }

    /// Centred on `middle` in the way that Golly centres a grid on the origin.
    pub fn around(middle: Point, width: impl Into<i64>, height: impl Into<i64>) -> Self {
        let (width, height) = (width.into(), height.into());
        Self::new(middle.offset(-(width / 2), -(height / 2)), width, height)
    }

    /// The rectangle with these starts and ends along x and along y.
    pub fn of_axes([[left, right], [top, bottom]]: [[i64; 2]; 2]) -> Self {
        Self::new(Point::new(left, top), right - left, bottom - top)
    }

    /// The smallest rectangle that holds both cells.
    pub fn spanning(a: Point, b: Point) -> Self {
        let side = |a: i64, b: i64| a.abs_diff(b).min(i64::MAX as u64 - 1) as i64 + 1;
        Self::new(Point::new(a.x.min(b.x), a.y.min(b.y)), side(a.x, b.x), side(a.y, b.y))
    }

    /// The message of an error.
    pub fn beyond_the_plane() -> &'static str {
        "the cells would leave the open plane, which reaches 2^61 cells from the origin"
    }

    pub fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column and row past the rectangle.
    pub fn end(self) -> Point {
        self.corner().offset(self.width, self.height)
    }

    pub fn middle(self) -> Point {
        self.corner().offset(self.width / 2, self.height / 2)
    }

    /// Its start and its end along an axis, which is 0 for x and 1 for y.
    pub fn along(self, axis: usize) -> [i64; 2] {
        [self.corner(), self.end()].map(|point| [point.x, point.y][axis])
    }

    pub fn area(self) -> u128 {
        self.width as u128 * self.height as u128
    }

    pub fn longer_side(self) -> i64 {
        self.width.max(self.height)
    }

    /// The width and the height of a rectangle that is known to fit a grid.
    pub fn small_sides(self) -> [u32; 2] {
        [self.width, self.height].map(|side| side.try_into().unwrap_or(u32::MAX))
    }

    pub fn shifted(self, by: Point) -> Self {
        Self::new(self.corner().offset(by.x, by.y), self.width, self.height)
    }

    pub fn padded(self, margin: impl Into<i64>) -> Self {
        let margin = margin.into();
        let [width, height] = [self.width, self.height].map(|side| side.saturating_add(2 * margin));
        Self::new(self.corner().offset(-margin, -margin), width, height)
    }

    pub fn union(self, other: Self) -> Self {
        let last = Point::new(self.end().x.max(other.end().x) - 1, self.end().y.max(other.end().y) - 1);
        Self::spanning(Point::new(self.x.min(other.x), self.y.min(other.y)), last)
    }

    pub fn holds(self, cell: Point) -> bool {
        self.contains(Self::new(cell, 1, 1))
    }

    pub fn contains(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let corner = Point::new(self.x.max(other.x), self.y.max(other.y));
        let end = Point::new(self.end().x.min(other.end().x), self.end().y.min(other.end().y));
        (corner.x < end.x && corner.y < end.y).then(|| Self::new(corner, end.x - corner.x, end.y - corner.y))
    }
}
