//! What the render pass is told: where the samples, the seams and the grid lines fall on the target.

use super::coordinate::Coordinate;
use super::patches::Axis;
use super::pipelines::Stage;
use super::sampler::Samples;
use super::scene::Scene;
use crate::gpu::shader_struct;
use crate::life::{Ending, Point};

/// Grid lines fade in between these zooms.
const LINES_FROM: [f64; 2] = [7.0, 14.0];
const BOLD_EVERY: u8 = 10;
/// A torus of fewer pixels gets no seams, since it would be all seams.
const SHORTEST_WITH_SEAMS: f64 = 8.0;

shader_struct! {
    /// See `shaders/view/draw.wgsl`.
    pub(super) struct Drawing {
        origin: [f32; 2],
        past_bold: [f32; 2],
        pixels_per_sample: f32,
        line_opacity: f32,
        slant: f32,
        bold_every: f32,
        row_squeeze: f32,
        points_up: f32,
    }
}

impl Drawing {
    /// The uniform for a scene, with its origin at the corner of the target.
    pub fn new(scene: &Scene, samples: &Samples) -> Self {
        let lines = ((scene.camera.zoom - LINES_FROM[0]) / (LINES_FROM[1] - LINES_FROM[0])).clamp(0.0, 1.0);
        let bold_every = scene.look.style.bold_every.unwrap_or(BOLD_EVERY);
        let [x, y] = first_corner(samples).map(Coordinate::cell);
        Self {
            bold_every: bold_every.into(),
            slant: samples.lattice.slant() as f32,
            row_squeeze: samples.lattice.row_height().recip() as f32,
            points_up: u8::from(samples.lattice.points_up(Point::new(x, y))).into(),
            pixels_per_sample: (scene.camera.zoom / samples_per_cell(samples)) as f32,
            line_opacity: if scene.look.grid_lines { 0.7 * lines as f32 } else { 0.0 },
            past_bold: first_corner(samples).map(|at| at.cell().rem_euclid(bold_every.max(1).into()) as f32),
            ..Self::default()
        }
    }
}

fn samples_per_cell(samples: &Samples) -> f64 {
    if samples.placement.stage == Stage::Cells { 1.0 } else { samples.scene.camera.zoom }
}

/// Where the picture begins in the world.
fn first_corner(samples: &Samples) -> [Coordinate; 2] {
    let is_by_cell = samples.placement.stage == Stage::Cells;
    samples.scene.top_left().map(|at| if is_by_cell { Coordinate::of_cell(at.cell()) } else { at })
}

/// What lies along each side of a target that is so many `pixels` across and down.
pub(super) fn axes(scene: &Scene, samples: &Samples, pixels: [u32; 2]) -> [Axis; 2] {
    let grid = samples.extent;
    let sampled = samples.placement.sampled;
    let per_cell = samples_per_cell(samples);
    let zoom = scene.camera.zoom;
    let start = scene.start(grid);
    let bright = scene.extent(grid, 1.0);
    let sides = grid.size.sides().map(f64::from);
    let has_seams = grid.wraps() && sides.iter().all(|side| side * zoom > SHORTEST_WITH_SEAMS);
    [0, 1].map(|axis| {
        let side = sides[axis];
        let pixel = |at: f64| (at - start[axis]) * zoom;
        // The camera may have crossed the seam since.
        let laps = ((scene.camera.center[axis] - samples.scene.camera.center[axis]) / side).round();
        let lapped = if grid.wraps() { laps * side } else { 0.0 };
        Axis {
            length: pixels[axis].into(),
            first_sample: ((scene.top_left()[axis] - first_corner(samples)[axis]) - lapped) * per_cell,
            pixels_per_sample: zoom / per_cell,
            known: [sampled.start[axis] as f64, sampled.end[axis] as f64],
            samples_per_period: grid.wraps().then_some(side * per_cell),
            bright: match grid.edges.endings()[axis] {
                Ending::Endless => [f64::MIN, f64::MAX],
                _ => [(pixel(bright[0][axis]) + 1e-6).floor(), (pixel(bright[1][axis]) - 1e-6).ceil()],
            },
            seams: has_seams.then(|| [pixel((start[axis] / side).round() * side).round(), side * zoom]),
        }
    })
}
