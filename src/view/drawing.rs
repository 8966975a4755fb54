//! What the render pass is told: where the samples, the seams and the grid lines fall on the target.

use super::placement::Placement;
use super::scene::Scene;
use crate::gpu::shader_struct;
use crate::life::{Ending, Grid};

/// Grid lines fade in between these zooms.
const LINES_FROM: [f64; 2] = [7.0, 14.0];

shader_struct! {
    /// See `shaders/view/draw.wgsl`.
    pub(super) struct Drawing {
        fraction: [f32; 2],
        seam: [f32; 2],
        period: [f32; 2],
        bright_start: [f32; 2],
        bright_end: [f32; 2],
        pixels_per_sample: f32,
        line_opacity: f32,
        seam_opacity: f32,
        linear_output: u32,
        sampled_once: [f32; 2],
        slant_offset: [f32; 2],
        first_in_ten: [f32; 2],
        slant: f32,
        padding: u32,
    }
}

impl Drawing {
    pub fn new(scene: &Scene, placement: Placement, grid: Grid, format: wgpu::TextureFormat) -> Self {
        /// Off any screen, and still exact to a fraction of a pixel in `f32`.
        const FAR: f64 = 1e5;
        let (zoom, start) = (scene.camera.zoom, scene.start(grid));
        let sides = [grid.size.width(), grid.size.height()].map(f64::from);
        let pixel = |at: [f64; 2], round: fn(f64) -> f64| {
            [0, 1].map(|axis| round(((at[axis] - start[axis]) * zoom).clamp(-FAR, FAR)) as f32)
        };
        let [mut first, mut last] = scene.extent(grid, 1.0);
        for axis in (0..2).filter(|&axis| grid.edges.endings()[axis] == Ending::Endless) {
            (first[axis], last[axis]) = (f64::MIN, f64::MAX);
        }
        let lines = ((zoom - LINES_FROM[0]) / (LINES_FROM[1] - LINES_FROM[0])).clamp(0.0, 1.0);
        Self {
            fraction: scene.top_left().map(|at| if zoom >= 1.0 { (at - at.cell()) as f32 } else { 0.0 }),
            seam: pixel([0, 1].map(|axis| (start[axis] / sides[axis]).round() * sides[axis]), f64::round),
            period: sides.map(|side| if grid.is_open() { 4.0 * FAR } else { (side * zoom).min(4.0 * FAR) } as f32),
            bright_start: pixel(first, |at| (at + 1e-6).floor()),
            bright_end: pixel(last, |at| (at - 1e-6).ceil()),
            pixels_per_sample: zoom.max(1.0) as f32,
            line_opacity: if scene.look.grid_lines { 0.7 * lines as f32 } else { 0.0 },
            seam_opacity: if grid.wraps() && sides.iter().all(|side| side * zoom > 8.0) { 0.2 } else { 0.0 },
            linear_output: format.is_srgb().into(),
            sampled_once: placement.is_sampled_once().map(f32::from),
            first_in_ten: scene.top_left().map(|at| at.cell().rem_euclid(10) as f32),
            ..Self::default()
        }
    }
}
