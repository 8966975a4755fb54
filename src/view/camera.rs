//! Where the view looks. Shaders get a whole cell near the view, plus a fraction.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::coordinate::Coordinate;
use crate::life::{Grid, GridSize, Point, Rect};
use crate::support::quoted;

/// A size in physical pixels, at least 1x1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Resolution(pub [u32; 2]);

impl Resolution {
    pub const FULL_HD: Self = Self([1920, 1080]);
    const LONGEST_SIDE: u32 = 65535;

    pub fn pixels(self) -> [f64; 2] {
        self.0.map(f64::from)
    }
}

impl FromStr for Resolution {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.parse::<GridSize>().ok().map(|size| [size.width(), size.height()]);
        sides.filter(|sides| sides.iter().all(|&side| side <= Self::LONGEST_SIDE)).map(Self).with_context(|| {
            format!(
                "{} is not a resolution; write it as 1920x1080, with sides from 1 to {}",
                quoted(text),
                Self::LONGEST_SIDE
            )
        })
    }
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0[0], self.0[1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub center: [Coordinate; 2],
    /// Physical pixels for each cell.
    pub zoom: f64,
}

impl Camera {
    pub const CLOSEST: f64 = 64.0;
    pub const FURTHEST: f64 = 1e-17;

    /// A camera, with the zoom held within its limits.
    pub fn new(center: [f64; 2], zoom: f64) -> Self {
        Self::near(Point::default(), center, zoom)
    }

    /// A camera whose centre is counted from a cell, which keeps it exact far from the origin.
    pub fn near(origin: Point, center: [f64; 2], zoom: f64) -> Self {
        let center = [Coordinate::of_cell(origin.x) + center[0], Coordinate::of_cell(origin.y) + center[1]];
        Self { center, zoom: zoom.clamp(Self::FURTHEST, Self::CLOSEST) }
    }

    /// The origin and the centre that [`Camera::near`] takes.
    pub fn split_center(self) -> (Point, [f64; 2]) {
        let [x, y] = self.center.map(Coordinate::landmark);
        (Point::new(x, y), [self.center[0] - x, self.center[1] - y])
    }

    /// The closest view that holds `rect` within `room` pixels.
    pub fn fitting(rect: Rect, room: [f64; 2]) -> Self {
        let (width, height) = (rect.width as f64, rect.height as f64);
        let zoom = (room[0] / width).min(room[1] / height);
        Self::near(rect.corner(), [width / 2.0, height / 2.0], zoom)
    }

    /// A pattern with some space round it, or the whole grid if there is none or it is no smaller.
    pub fn framing(pattern: Option<Rect>, grid: Grid, room: [f64; 2]) -> Self {
        let whole = Self::fitting(grid.rect(), room);
        let roomy = pattern.map(|bounds| Self::fitting(bounds.padded(12 + bounds.width.max(bounds.height) / 12), room));
        // Cells are sharpest at a whole number of pixels.
        let roomy =
            roomy.map(|roomy| Self { zoom: if roomy.zoom > 2.0 { roomy.zoom.floor() } else { roomy.zoom }, ..roomy });
        roomy.filter(|roomy| roomy.zoom > whole.zoom || grid.can_grow()).unwrap_or(whole)
    }

    /// The top-left corner of the view. It moves by whole pixels, so that panning never shimmers.
    pub fn top_left(self, view: Resolution) -> [Coordinate; 2] {
        let (origin, center) = self.split_center();
        let corner = [0, 1].map(|axis| (center[axis] * self.zoom - view.pixels()[axis] / 2.0).round() / self.zoom);
        Self::near(origin, corner, self.zoom).center
    }

    pub fn world_at(self, pixel: [f64; 2], view: Resolution) -> [Coordinate; 2] {
        [0, 1].map(|axis| self.top_left(view)[axis] + pixel[axis] / self.zoom)
    }

    /// The cell drawn at a pixel, which on a torus may be in a repeat of the grid.
    pub fn cell_at(self, pixel: [f64; 2], view: Resolution) -> Point {
        let [x, y] = self.world_at(pixel.map(|along| along.floor() + 0.5), view).map(Coordinate::cell);
        Point::new(x, y)
    }

    /// The pixel at a cell's top-left corner.
    pub fn pixel_of(self, cell: Point, view: Resolution) -> [f64; 2] {
        [0, 1].map(|axis| (Coordinate::of_cell([cell.x, cell.y][axis]) - self.top_left(view)[axis]) * self.zoom)
    }

    /// Zooms so that what is at `pixel` stays there.
    pub fn zoomed_about(self, zoom: f64, pixel: [f64; 2], view: Resolution) -> Self {
        let offset = |axis: usize| pixel[axis] - view.pixels()[axis] / 2.0;
        Self { center: [0, 1].map(|axis| self.center[axis] + offset(axis) * (1.0 / self.zoom - 1.0 / zoom)), zoom }
    }

    pub fn panned(self, pixels: [f64; 2]) -> Self {
        Self { center: [0, 1].map(|axis| self.center[axis] + pixels[axis] / self.zoom), ..self }
    }

    /// The same view with its centre on the grid: wrapped on a torus, and stopped at any other edge.
    pub fn on(self, grid: Grid) -> Self {
        let rect = grid.room();
        let place = |at: Coordinate, start: i64, side: i64| {
            let [first, end] = [start, start + side].map(Coordinate::of_cell);
            if grid.wraps() && !(first..end).contains(&at) {
                first + (at - first).rem_euclid(side as f64)
            } else {
                at.clamp(first, end)
            }
        };
        Self { center: [place(self.center[0], rect.x, rect.width), place(self.center[1], rect.y, rect.height)], ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer_at_the_far_corner() {
        let view = Resolution([1281, 719]);
        let pointer = [1000.0, 31.0];
        let mut camera = Camera::near(Point::new(1 << 60, -1 << 60), [2_097_000.3, -2_097_100.7], 64.0);
        let cell = camera.cell_at(pointer, view);
        for zoom in [0.001, 0.37, 5.0, 64.0] {
            camera = camera.zoomed_about(zoom, pointer, view);
        }
        assert_eq!(camera.cell_at(pointer, view), cell);
        let before = camera.pixel_of(cell, view);
        assert_eq!(camera.panned([1.0, 0.0]).pixel_of(cell, view), [before[0] - 1.0, before[1]]);
    }
}
