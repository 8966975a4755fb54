//! Where the samples of a scene lie on the grid, and which shader takes them.

use super::coordinate::Coordinate;
use super::margins::MARGIN;
use super::overview::Level;
use super::pipelines::{RUN, Stage};
use super::scene::Scene;
use crate::gpu::{Gpu, shader_struct};
use crate::life::{Edges, Grid, GridSize, LEAF_LEVEL, Point, Quadtree, Rect};

shader_struct! {
    /// See `shaders/view/sample.wgsl`.
    pub(super) struct Sampling {
        origin: [i32; 2],
        fraction: [f32; 2],
        visible_start: [i32; 2],
        visible_end: [i32; 2],
        size: [u32; 2],
        shift: [i32; 2],
        remembered_size: [u32; 2],
        cells_per_sample: f32,
        block: u32,
        generations: u32,
        blend: f32,
        level_block: u32,
        level_start: u32,
        level_width: u32,
        margin: u32,
        trails: f32,
        padding: u32,
    }
}

shader_struct! {
    /// See `shaders/view/runs.wgsl`.
    pub(super) struct Sampled {
        start: [u32; 2],
        end: [u32; 2],
    }
}

/// Which cells the samples of a scene cover. Two scenes with the same placement share a picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub stage: Stage,
    pub sampling: Sampling,
    pub sampled: Sampled,
    grid: Grid,
    origin: Point,
}

impl Placement {
    /// `pixels` is the size of the target, which may be one tile of the scene.
    pub fn new(gpu: &Gpu, scene: &Scene, pixels: [u32; 2], grid: Grid) -> Self {
        let zoom = scene.camera.zoom;
        let start = scene.start(grid);
        let visible = scene.extent(grid, 3.0);
        let whole = |at: f64| at.floor().clamp(-1e9, 1e9) as i32;
        let levels = Level::all(grid.size);
        // Blocks of at most half a pixel blur no more than the finest do at their closest zoom.
        let level = levels.into_iter().rfind(|level| f64::from(2 * level.block) <= zoom.recip()).unwrap_or(levels[0]);
        let block = levels[0].block;
        let mut sampling = Sampling {
            origin: start.map(whole),
            visible_start: visible[0].map(whole),
            visible_end: visible[1].map(whole),
            block,
            level_block: level.block,
            level_start: level.start,
            level_width: level.size[0],
            ..Sampling::default()
        };
        let stage = if zoom >= 1.0 {
            sampling.size = pixels.map(|side| (f64::from(side) / zoom).ceil() as u32 + 1);
            sampling.cells_per_sample = 1.0;
            sampling.margin = if scene.look.theme.has_ages() { MARGIN } else { 0 };
            Stage::Cells
        } else {
            sampling.size = pixels;
            sampling.cells_per_sample = zoom.recip() as f32;
            sampling.fraction = start.map(|at| (at - at.floor()) as f32);
            // A small GPU cannot read every cell under a large screen in one frame, and takes to the blocks sooner.
            let affordable = if gpu.info.device_type == wgpu::DeviceType::DiscreteGpu { 8e9 } else { 1e9 };
            let seen = f64::from(pixels[0]) * f64::from(pixels[1]) / (zoom * zoom);
            let closest = f64::from(block) / if seen > affordable { 3.0 } else { 1.0 };
            if zoom.recip() > closest { Stage::Blocks } else { Stage::Areas }
        };
        let mut sampled = Sampled { start: [0; 2], end: sampling.size };
        // The dim repeats of a torus are drawn from its bright copy, where the target holds all of that.
        if stage == Stage::Areas && grid.wraps() {
            let bright = scene.extent(grid, 1.0);
            for axis in 0..2 {
                let [first, last] = bright.map(|corner| (corner[axis] - start[axis]) * zoom);
                if first >= 2.0 && last + 2.0 <= pixels[axis].into() {
                    sampled.start[axis] = first as u32 - 1;
                    sampled.end[axis] = last as u32 + 2;
                }
            }
        }
        Self { stage, sampling, sampled, grid, origin: scene.origin }
    }

    /// A tree is drawn from counts for its squares when it is far, and otherwise from textures of the cells in view.
    pub fn on_tree(gpu: &Gpu, scene: &Scene, pixels: [u32; 2]) -> Self {
        let zoom = scene.camera.zoom;
        let [x, y] = scene.top_left().map(Coordinate::cell);
        if zoom >= 1.0 {
            // With room for the margin, and for moving the corner back to that of a leaf.
            let before = i64::from(MARGIN) + 16;
            let [width, height] =
                pixels.map(|side| ((f64::from(side) / zoom) as u64 + 3 * before as u64).next_multiple_of(128));
            let grid = Grid {
                size: GridSize::new(width, height).expect("a screen is smaller than a grid"),
                edges: Edges::Open,
            };
            let corner = Quadtree::corner_of_square(Point::new(x - before, y - before), LEAF_LEVEL);
            return Self::new(
                gpu,
                &Scene { origin: corner.offset(-grid.rect().x, -grid.rect().y), ..*scene },
                pixels,
                grid,
            );
        }
        let origin = Point::new(x, y);
        let start = scene.top_left();
        let fraction = [(start[0] - x) as f32, (start[1] - y) as f32];
        let sampling =
            Sampling { size: pixels, cells_per_sample: zoom.recip() as f32, fraction, ..Sampling::default() };
        let grid = Grid::PLANE;
        Self { stage: Stage::Tiles, sampling, sampled: Sampled { start: [0; 2], end: pixels }, grid, origin }
    }

    /// The grid of the textures.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Where the textures lie in the world.
    pub fn window(&self) -> Rect {
        self.grid.rect().shifted(self.origin)
    }

    /// The placement for a rule whose states have colours. There the repeats of a torus are sampled too.
    pub fn coloured(self) -> Self {
        let sampled = Sampled { start: [0; 2], end: self.sampling.size };
        if self.stage == Stage::Areas { Self { stage: Stage::States, sampled, ..self } } else { self }
    }

    pub fn workgroups(&self) -> [u32; 2] {
        let [across, down] =
            [0, 1].map(|axis| self.sampled.end[axis] - self.sampled.start[axis] + 2 * self.sampling.margin);
        [across.div_ceil(8 * if self.stage == Stage::Areas { RUN } else { 1 }), down.div_ceil(8)]
    }

    /// How far the samples have moved since `earlier`, if they cover the same cells as they did.
    pub fn shift_since(&self, earlier: &Self) -> Option<[i32; 2]> {
        if self.stage != Stage::Cells || earlier.stage != Stage::Cells {
            return (self == earlier).then_some([0, 0]);
        }
        let corner = |of: &Self| of.window().corner().offset(of.sampling.origin[0], of.sampling.origin[1]);
        let now = corner(self);
        let then = corner(earlier);
        let shortest = |moved: i64, side: u32| match i64::from(side) {
            side if self.grid.wraps() => (moved + side / 2).rem_euclid(side) - side / 2,
            _ => moved.clamp(-1 << 30, 1 << 30),
        };
        Some([
            shortest(now.x - then.x, self.grid.size.width()) as i32,
            shortest(now.y - then.y, self.grid.size.height()) as i32,
        ])
    }
}
