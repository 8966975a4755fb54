//! Copies between whole textures, a few layers at a time.

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use super::dispatcher::{Dispatcher, Work};
use crate::support::{UNWATCHED, Watch};

/// Any GPU zeroes this much long before its watchdog fires.
const QUICKLY_ZEROED_BYTES: u64 = 64 << 20;

pub(super) fn copy_whole(dispatcher: &mut Dispatcher, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
    copy(dispatcher, from, to, from.size(), UNWATCHED)
}

/// wgpu zeroes a new layer in the first submission that touches it, which would otherwise be one for them all.
pub(super) fn zero_in_bands(dispatcher: &mut Dispatcher, cells: &CellTextures, watch: Watch) -> Result<()> {
    if cells.layout().texture_bytes() <= QUICKLY_ZEROED_BYTES {
        return Ok(());
    }
    copy(dispatcher, cells.current().texture(), cells.other().texture(), wgpu::Extent3d::default(), &|_| watch(0.0))
}

/// Copies the same part of every layer.
fn copy(
    dispatcher: &mut Dispatcher,
    from: &wgpu::Texture,
    to: &wgpu::Texture,
    part: wgpu::Extent3d,
    watch: Watch,
) -> Result<()> {
    let layer_cells = u64::from(from.width() * TEXEL) * u64::from(from.height());
    dispatcher.copy_in_bands(
        Work::Transfer,
        from.depth_or_array_layers(),
        layer_cells,
        watch,
        |dispatcher, encoder, layers| {
            let origin = wgpu::Origin3d { x: 0, y: 0, z: layers.start };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { origin, ..from.as_image_copy() },
                wgpu::TexelCopyTextureInfo { origin, ..to.as_image_copy() },
                wgpu::Extent3d { depth_or_array_layers: layers.len() as u32, ..part },
            );
            dispatcher.receipts.after_copies(encoder);
        },
    )
}
