//! Copies of the whole world that stay on the GPU.

use anyhow::{Context, Result};

use super::cells::{CellTextures, TEXEL};
use super::dispatcher::{Dispatcher, Work};
use crate::engine::messages::{Keyframe, Position};
use crate::life::Grid;
use crate::support::UNWATCHED;

pub(super) struct TextureKeyframe {
    texture: wgpu::Texture,
    pub position: Position,
    pub extent: Grid,
}

impl TextureKeyframe {
    /// Copies the present cells, into the texture of an unwanted keyframe if that is the right size.
    pub fn take(
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        unwanted: Option<Keyframe>,
    ) -> Result<Keyframe> {
        let (layout, current) = (cells.layout(), cells.current().texture());
        let unwanted = unwanted.and_then(|unwanted| unwanted.contents.downcast::<Self>().ok());
        let texture = match unwanted.filter(|unwanted| unwanted.texture.size() == current.size()) {
            Some(unwanted) => unwanted.texture,
            None => dispatcher.gpu.attempt(|| layout.texture(&dispatcher.gpu, "keyframe"))?,
        };
        copy(dispatcher, current, &texture)?;
        Ok(Keyframe {
            bytes: layout.texture_bytes(),
            contents: Box::new(Self { texture, position, extent: cells.grid() }),
        })
    }

    pub fn inside(keyframe: &Keyframe) -> Result<&Self> {
        keyframe.contents.downcast_ref().context("that keyframe is another engine's")
    }

    pub fn copy_to_other(&self, dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<()> {
        copy(dispatcher, &self.texture, cells.other().texture())
    }
}

fn copy(dispatcher: &mut Dispatcher, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
    let layer_cells = u64::from(from.width() * TEXEL) * u64::from(from.height());
    dispatcher.in_bands(Work::Transfer, from.depth_or_array_layers(), layer_cells, UNWATCHED, |_, encoder, layers| {
        let origin = wgpu::Origin3d { x: 0, y: 0, z: layers.start };
        encoder.copy_texture_to_texture(
            wgpu::TexelCopyTextureInfo { origin, ..from.as_image_copy() },
            wgpu::TexelCopyTextureInfo { origin, ..to.as_image_copy() },
            wgpu::Extent3d { depth_or_array_layers: layers.len() as u32, ..from.size() },
        );
    })
}
