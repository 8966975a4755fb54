//! The typical density in view, which the contrast of a far view follows. It never leaves the GPU.

use anyhow::Result;
use wgpu::BufferUsages;

use super::pipelines::{Features, Pipelines, Stage};
use super::scene::Scene;
use crate::engine::CellTextures;
use crate::gpu::{Gpu, shader_struct};
use crate::life::Rect;

shader_struct! {
    /// See `shaders/view/exposure.wgsl`.
    pub(super) struct Probing {
        start: [u32; 2],
        size: [u32; 2],
    }
}

pub(super) struct Exposure {
    pub typical: wgpu::Buffer,
}

impl Exposure {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            typical: gpu.buffer(
                "typical densities",
                16,
                BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            ),
        }
    }

    /// Measures the whole scene, so that the tiles of a large picture agree.
    pub fn measure(
        &self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        cells: &CellTextures,
        scene: &Scene,
        features: Features,
    ) -> Result<()> {
        let grid = cells.grid();
        let [first, last] =
            [[0.0; 2], scene.resolution.pixels()].map(|pixel| scene.camera.cell_at(pixel, scene.resolution));
        let seen = grid.clip(Rect::spanning(first, last)).unwrap_or(grid.rect());
        // Probes that stay where they are keep the contrast still while the whole of a torus pans by.
        let start = if seen.area() == grid.rect().area() { [0, 0] } else { grid.index(seen.corner()) };
        let probing = gpu.uniform(&Probing { start, size: seen.small_sides() });
        let program = pipelines.compute(gpu, Stage::Exposure, features.for_counting())?;
        program
            .bind(gpu, &[cells.uniform(), cells.current(), cells.other(), &probing, &self.typical])
            .run(encoder, [1, 1]);
        Ok(())
    }
}
