//! Hexagons and triangles are drawn from a picture of square cells. For hexagons it is slanted, so that each row lies half
//! a cell to the left of the last. For triangles its rows are stretched, and each cell is a triangle two cells wide.

use super::camera::{Camera, Resolution};
use crate::life::{Grid, Phase, Point, Rect, Tiling};

/// How the cells of a world lie on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lattice {
    pub tiling: Tiling,
    /// The phase of the cell 0,0.
    origin: Phase,
}

impl Lattice {
    pub fn new(tiling: Tiling, grid: Grid) -> Self {
        Self { tiling, origin: grid.phase_at(Point::default(), 0) }
    }

    /// How far a row lies to the left of the one above it, in cells.
    pub fn slant(self) -> f64 {
        if self.tiling == Tiling::Hexagons { 0.5 } else { 0.0 }
    }

    /// The height of a row, in the widths of a column. It gives a triangle three equal sides.
    pub fn row_height(self) -> f64 {
        if self.tiling == Tiling::Triangles { 3f64.sqrt() } else { 1.0 }
    }

    pub fn points_up(self, cell: Point) -> bool {
        self.origin.moved(cell.x, cell.y).points_up()
    }

    /// What a step on the screen would be with square cells.
    pub fn square_step(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x + y * self.slant(), y / self.row_height()]
    }

    /// The inverse of [`Self::square_step`].
    pub fn screen_step(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - y * self.slant(), y * self.row_height()]
    }

    /// Where a pixel of a view would be with square cells.
    pub fn square_pixel(self, pixel: [f64; 2], view: Resolution) -> [f64; 2] {
        about_the_middle(pixel, view, |step| self.square_step(step))
    }

    /// The inverse of [`Self::square_pixel`].
    pub fn screen_pixel(self, pixel: [f64; 2], view: Resolution) -> [f64; 2] {
        about_the_middle(pixel, view, |step| self.screen_step(step))
    }

    /// What a view of square cells would have to hold, for a rectangle of these to be in view.
    pub fn room_for(self, rect: Rect) -> Rect {
        match self.tiling {
            Tiling::Squares => rect,
            Tiling::Hexagons => Rect::around(rect.middle(), rect.width.saturating_add(rect.height / 2), rect.height),
            Tiling::Triangles => Rect::around(
                rect.middle(),
                rect.width.saturating_add(1),
                (rect.height as f64 * self.row_height()).ceil() as i64,
            ),
        }
    }

    /// The cell that is drawn at a pixel.
    pub fn cell_at(self, camera: Camera, pixel: [f64; 2], view: Resolution) -> Point {
        if self.tiling == Tiling::Squares {
            return camera.cell_at(pixel, view);
        }
        let pixel = pixel.map(|along| along.floor() + 0.5);
        let square = camera.cell_at(self.square_pixel(pixel, view), view);
        // Each pixel belongs to the cell whose centre is nearest. A triangle's is a third of the way from its flat side.
        let distance = |cell: &Point| {
            let [left, top] = camera.pixel_of(*cell, view);
            let zoom = camera.zoom;
            let (down, squash) = match self.tiling {
                Tiling::Triangles => (if self.points_up(*cell) { 2.0 } else { 1.0 } / 3.0, 1.0),
                _ => (0.5, 0.75),
            };
            let [x, y] = self.screen_pixel([left + zoom / 2.0, top + zoom * down], view);
            (x - pixel[0]).powi(2) + squash * (y - pixel[1]).powi(2)
        };
        let near = (0..9).map(|at| square.offset(at % 3 - 1, at / 3 - 1));
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(square)
    }
}

fn about_the_middle([x, y]: [f64; 2], view: Resolution, moved: impl Fn([f64; 2]) -> [f64; 2]) -> [f64; 2] {
    let middle = view.pixels()[1] / 2.0;
    let [x, y] = moved([x, y - middle]);
    [x, y + middle]
}
