//! Copies of the whole world that stay on the GPU.

use anyhow::Result;

use super::TextureEngine;
use super::cells::{Layout, TEXEL};
use super::pacer::Work;
use crate::life::{Generation, Grid, Rule};
use crate::support::UNWATCHED;

pub(crate) struct Keyframe {
    texture: wgpu::Texture,
    layout: Layout,
    grid: Grid,
    rule: Rule,
    generation: Generation,
}

impl Keyframe {
    pub fn bytes(&self) -> u64 {
        self.layout.texture_bytes()
    }
}

impl TextureEngine {
    pub fn keyframe_bytes(&self) -> u64 {
        self.cells.layout().texture_bytes()
    }

    /// Copies the world, into the texture of an unwanted keyframe if that is the right size.
    pub fn keyframe(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe> {
        let layout = self.cells.layout();
        let texture = match unwanted.filter(|unwanted| unwanted.layout.extent() == layout.extent()) {
            Some(unwanted) => unwanted.texture,
            None => self.gpu.attempt(|| layout.texture(&self.gpu))?,
        };
        self.copy(&self.cells.current().texture().clone(), &texture)?;
        Ok(Keyframe { texture, layout, grid: self.grid(), rule: self.rule, generation: self.generation })
    }

    pub fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let cells = self.cells.or_new(&self.gpu, keyframe.grid, keyframe.rule)?;
        self.copy(&keyframe.texture, cells.other().texture())?;
        self.adopt(cells.swapped(), keyframe.rule, keyframe.generation);
        Ok(())
    }

    fn copy(&mut self, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
        let layer_cells = u64::from(from.width() * TEXEL) * u64::from(from.height());
        self.pacer.in_bands(Work::Copy, from.depth_or_array_layers(), layer_cells, UNWATCHED, |encoder, layers| {
            let origin = wgpu::Origin3d { x: 0, y: 0, z: layers.start };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { origin, ..from.as_image_copy() },
                wgpu::TexelCopyTextureInfo { origin, ..to.as_image_copy() },
                wgpu::Extent3d { depth_or_array_layers: layers.len() as u32, ..from.size() },
            );
        })
    }
}
