//! A target to draw on with no window, and the image that is read back from it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wgpu::TextureUsages;

use super::{Renderer, Resolution, Scene};
use crate::engine::FrameSlot;
use crate::gpu::Gpu;
use crate::support::Watch;

/// Three bytes of sRGB for each pixel, row by row.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Image {
    pub size: Resolution,
    pub rgb: Vec<u8>,
}

pub(crate) struct Canvas {
    gpu: Arc<Gpu>,
    pub view: wgpu::TextureView,
}

impl Canvas {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: Arc<Gpu>, size: Resolution) -> Result<Self> {
        let ([width, height], longest) = (size.0, Renderer::longest_side(&gpu));
        ensure!(width.max(height) <= longest, "{} draws at most {longest} pixels a side at once", gpu.info.name);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let view =
            gpu.attempt(|| gpu.texture([width, height, 1], Self::FORMAT, usage).create_view(&Default::default()));
        Ok(Self { view: view.with_context(|| format!("{} cannot hold a picture of {size}", gpu.info.name))?, gpu })
    }

    /// Draws the cells as they are now, even during a hold, in as many frames as a huge grid takes.
    pub fn draw(&self, renderer: &mut Renderer, slot: &FrameSlot, scene: &Scene, watch: Watch) -> Result<()> {
        loop {
            watch(0.0)?;
            let mut encoder = self.gpu.encoder();
            let guard = slot.lock();
            renderer.draw(
                &mut encoder,
                &crate::engine::Frame { is_steady: true, ..guard.clone() },
                scene,
                &self.view,
                None,
            )?;
            let submission = self.gpu.queue.submit([encoder.finish()]);
            drop(guard);
            self.gpu.wait(Some(submission))?;
            if renderer.wants_frame_in() != Some(Duration::ZERO) {
                return Ok(());
            }
        }
    }

    pub fn image(&self, slot: &FrameSlot) -> Result<Image> {
        let texture = self.view.texture();
        let (width, height) = (texture.width(), texture.height());
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self
            .gpu
            .attempt(|| self.gpu.buffer(u64::from(stride) * u64::from(height), wgpu::BufferUsages::MAP_READ))?;
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = self.gpu.encoder();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        let turn = slot.lock();
        self.gpu.queue.submit([encoder.finish()]);
        drop(turn);

        let pixels: Vec<[u8; 4]> = self.gpu.download(buffer)?;
        let rows = pixels.chunks(stride as usize / 4).map(|row| &row[..width as usize]);
        let rgb = rows.flatten().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Ok(Image { size: Resolution([width, height]), rgb })
    }
}
