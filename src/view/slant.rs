//! Hexagons are drawn by slanting a picture of square cells, so that each row lies half a cell to the left of the last.

use super::camera::{Camera, Resolution};
use super::scene::Scene;
use crate::life::Point;

/// How far a row lies to the left of the one above it, in cells.
pub(crate) const SLANT: f64 = 0.5;

/// The larger picture of square cells that a slanted one is cut from.
pub(super) struct Unslanted {
    pub scene: Scene,
    pub pixels: [u32; 2],
    /// Where the corner of the target lies in it.
    pub offset: [f32; 2],
}

impl Unslanted {
    /// `pixels` is the size of the target.
    pub fn of(scene: &Scene, pixels: [u32; 2]) -> Self {
        // A hexagon reaches into the squares round its own.
        let spare = Camera::CLOSEST as u32 + 2;
        let ([width, height], [left, top]) = (scene.resolution.0, scene.tile);
        let added = height.div_ceil(4) + spare;
        let tile = [left + top / 2, top];
        let across = f64::from(left + added) + (f64::from(top) - f64::from(height) / 2.0) * SLANT - f64::from(tile[0]);
        Self {
            scene: Scene { resolution: Resolution([width + 2 * added, height + 2 * spare]), tile, ..*scene },
            pixels: [pixels[0] + pixels[1] / 2 + 2 * spare + 2, pixels[1] + 2 * spare],
            offset: [across as f32, spare as f32],
        }
    }
}

/// Where a pixel of a slanted view would be with square cells. A negative `slant` goes the other way.
pub(crate) fn unslanted([x, y]: [f64; 2], view: Resolution, slant: f64) -> [f64; 2] {
    [x + (y - view.pixels()[1] / 2.0) * slant, y]
}

/// The cell whose hexagon is drawn at a pixel.
pub(crate) fn hexagon_at(camera: Camera, pixel: [f64; 2], view: Resolution) -> Point {
    let pixel = pixel.map(|along| along.floor() + 0.5);
    let square = camera.cell_at(unslanted(pixel, view, SLANT), view);
    let distance = |cell: &Point| {
        let [x, y] = unslanted(camera.pixel_of(*cell, view).map(|along| along + camera.zoom / 2.0), view, -SLANT);
        (x - pixel[0]).powi(2) + 0.75 * (y - pixel[1]).powi(2)
    };
    let near = (0..9).map(|at| square.offset(at % 3 - 1, at / 3 - 1));
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(square)
}
