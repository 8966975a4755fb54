//! What has to be sampled for a view of hexagons or triangles.

use super::camera::{Camera, Resolution};
use super::lattice::Lattice;
use super::scene::Scene;
use crate::life::Tiling;

/// The picture of square cells that a target is cut from.
pub(super) struct SquarePicture {
    pub scene: Scene,
    pub pixels: [u32; 2],
    /// Where the corner of the target lies in it.
    pub offset: [f32; 2],
}

impl SquarePicture {
    /// `pixels` is the size of the target.
    pub fn of(lattice: Lattice, scene: &Scene, pixels: [u32; 2]) -> Self {
        if lattice.tiling == Tiling::Squares {
            return Self { scene: *scene, pixels, offset: [0.0; 2] };
        }
        // A cell reaches into the squares round its own.
        let spare = Camera::CLOSEST as u32 + 2;
        let [width, height] = scene.resolution.0;
        let margins = [(f64::from(height) * lattice.slant() / 2.0).ceil() as u32 + spare, spare];
        let first = lattice.square_pixel(scene.tile.map(f64::from), scene.resolution);
        let corner = [0, 1].map(|axis| first[axis] + f64::from(margins[axis]));
        let tile = corner.map(|along| along as u32 - spare);
        let resolution = Resolution([width + 2 * margins[0], height + 2 * margins[1]]);
        Self {
            scene: Scene { resolution, tile, ..*scene },
            pixels: lattice.square_step(pixels.map(f64::from)).map(|side| side as u32 + 2 * spare + 2),
            offset: [0, 1].map(|axis| (corner[axis] - f64::from(tile[axis])) as f32),
        }
    }
}
