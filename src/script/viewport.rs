//! What a layer shows, in Golly's terms: a middle cell, and a scale that is a power of two.

use crate::life::{Point, Rect};

pub(super) const MAX_MAGNIFICATION: i64 = 5;
/// At this magnification the whole plane is within a pixel.
pub(super) const MIN_MAGNIFICATION: i64 = -62;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub middle: Point,
    /// A cell is 2 to this power pixels wide.
    pub magnification: i64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { middle: Point::default(), magnification: MAX_MAGNIFICATION }
    }
}

impl Viewport {
    /// The nearest viewport to a view with `zoom` pixels a cell.
    pub fn near(middle: Point, zoom: f64) -> Self {
        Self { middle, magnification: (zoom.log2().round() as i64).clamp(MIN_MAGNIFICATION, MAX_MAGNIFICATION) }
    }

    /// The largest magnification that shows all of a rectangle in so many pixels.
    pub fn fitting(rect: Rect, pixels: [i64; 2]) -> Self {
        let closer =
            (MIN_MAGNIFICATION..=MAX_MAGNIFICATION).map(|magnification| Self { middle: rect.middle(), magnification });
        closer
            .rev()
            .find(|view| view.shows(rect, pixels))
            .unwrap_or(Self { middle: rect.middle(), magnification: MIN_MAGNIFICATION })
    }

    pub fn shows(self, rect: Rect, pixels: [i64; 2]) -> bool {
        (0..2).all(|axis| {
            let reach = pixels[axis] as f64 / (self.magnification as f64 + 1.0).exp2();
            let middle = [self.middle.x, self.middle.y][axis];
            rect.along(axis).iter().all(|end| end.abs_diff(middle) as f64 <= reach)
        })
    }
}
