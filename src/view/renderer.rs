//! Draws a frame in one go, as pictures, videos and the library do.

use std::sync::Arc;

use anyhow::Result;

use super::pipelines::Shaders;
use super::presenter::{Presenter, Viewport, render_pass};
use super::sampler::Sampler;
use super::scene::Scene;
use crate::engine::Frame;
use crate::gpu::Gpu;

pub(crate) struct Renderer {
    pub sampler: Sampler,
    presenter: Presenter,
}

impl Renderer {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Result<Self> {
        Self::with_shaders(gpu, format, Shaders::built_in())
    }

    pub fn with_shaders(gpu: Arc<Gpu>, format: wgpu::TextureFormat, shaders: Arc<Shaders>) -> Result<Self> {
        Ok(Self { presenter: Presenter::new(gpu.clone(), format, &shaders)?, sampler: Sampler::new(gpu, shaders) })
    }

    /// The longest side of a target.
    pub fn longest_side(gpu: &Gpu) -> u32 {
        gpu.limits.max_texture_dimension_2d - 1
    }

    /// Fills the whole target.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        scene: &Scene,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let size = [target.texture().width(), target.texture().height()];
        let samples = self.sampler.sample(encoder, frame, scene, size, None)?;
        let mut pass = render_pass(encoder, "grid", target, wgpu::Color::BLACK);
        self.presenter.draw(&mut pass, &samples, scene, Viewport { corner: [0, 0], size });
        Ok(())
    }
}
