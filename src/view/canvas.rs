//! A target to draw on with no window, and the image that is read back from it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wgpu::TextureUsages;

use super::scene::Scene;
use super::{Renderer, Resolution};
use crate::engine::Frame;
use crate::gpu::{Gpu, Readbacks};
use crate::support::Watch;

/// Three bytes of sRGB for each pixel, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    pub size: Resolution,
    pub rgb: Vec<u8>,
}

pub(crate) struct Canvas {
    gpu: Arc<Gpu>,
    pub view: wgpu::TextureView,
    readbacks: Readbacks,
}

impl Canvas {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: Arc<Gpu>, size: Resolution) -> Result<Self> {
        let [width, height] = size.0;
        let longest = Renderer::longest_side(&gpu);
        ensure!(width.max(height) <= longest, "{} draws at most {longest} pixels a side at once", gpu.info.name);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING;
        let view = gpu.attempt(|| {
            gpu.texture("canvas", [width, height, 1], Self::FORMAT, usage).create_view(&Default::default())
        });
        Ok(Self {
            view: view.with_context(|| format!("{} cannot hold a picture of {size}", gpu.info.name))?,
            readbacks: Readbacks::new(gpu.clone()),
            gpu,
        })
    }

    /// Draws a frame, in as many submissions as a huge grid takes.
    pub fn draw(&self, renderer: &mut Renderer, frame: &Frame, scene: &Scene, watch: Watch) -> Result<()> {
        loop {
            watch(0.0)?;
            let mut encoder = self.gpu.encoder("canvas");
            renderer.draw(&mut encoder, frame, scene, &self.view)?;
            let submission = self.gpu.submit([encoder.finish()]);
            self.gpu.wait(Some(submission))?;
            if renderer.sampler.wants_frame_in() != Some(Duration::ZERO) {
                return Ok(());
            }
        }
    }

    pub fn image(&self) -> Result<Image> {
        let texture = self.view.texture();
        let (width, height) = (texture.width(), texture.height());
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut encoder = self.gpu.encoder("canvas image");
        let readback = self.readbacks.texture(&mut encoder, texture, stride)?;
        self.gpu.submit([encoder.finish()]);

        let pixels: Vec<[u8; 4]> = readback.wait()?;
        let rows = pixels.chunks(stride as usize / 4).map(|row| &row[..width as usize]);
        let rgb = rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Ok(Image { size: Resolution([width, height]), rgb })
    }
}
