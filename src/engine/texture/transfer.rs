//! Copies between whole textures, a few layers at a time.

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use super::dispatcher::{Dispatcher, Work};
use super::shaders::Shader;
use crate::gpu::shader_struct;
use crate::support::{UNWATCHED, Watch};

shader_struct! {
    /// See `shaders/edit/duplicate.wgsl`.
    pub(super) struct Layers {
        first: u32,
        count: u32,
    }
}

/// Any GPU zeroes this much long before its watchdog fires.
const QUICKLY_ZEROED_BYTES: u64 = 64 << 20;

pub(super) fn copy_whole(dispatcher: &mut Dispatcher, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
    copy(dispatcher, from, to, from.size(), UNWATCHED)
}

/// Copies into a texture that has been written before. On a GPU a shader does it, which takes no longer than a pass of
/// stepping. A new texture is better served by [`copy_whole`], since wgpu would zero it before a shader wrote to it.
pub(super) fn copy_over(dispatcher: &mut Dispatcher, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
    if dispatcher.gpu.is_software() {
        return copy_whole(dispatcher, from, to);
    }
    duplicate(dispatcher, from, to)
}

fn duplicate(dispatcher: &mut Dispatcher, from: &wgpu::Texture, to: &wgpu::Texture) -> Result<()> {
    let program = dispatcher.program(Shader::Duplicate)?;
    let descriptor =
        wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
    let [original, duplicate] = [from, to].map(|texture| texture.create_view(&descriptor));
    let work = Work::Shader(Shader::Duplicate);
    let groups = [from.width(), from.height()].map(|side| side.div_ceil(8));
    dispatcher.in_bands(work, from.depth_or_array_layers(), layer_cells(from), UNWATCHED, |gpu, pass, band| {
        let layers = gpu.uniform(&Layers { first: band.start, count: band.len() as u32 });
        program.bind(gpu, &[&layers, &original, &duplicate]).dispatch(pass, groups);
    })
}

fn layer_cells(texture: &wgpu::Texture) -> u64 {
    u64::from(texture.width() * TEXEL) * u64::from(texture.height())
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
    dispatcher.copy_in_bands(
        Work::Transfer,
        from.depth_or_array_layers(),
        layer_cells(from),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::test_engine;
    use crate::engine::{FrameCells, TextureFrame};
    use crate::gpu::testing::gpu;
    use crate::life::Edges;
    use crate::life::testing::random_board;

    #[test]
    fn the_shader_copies_every_layer_of_every_plane() {
        for ([width, height], band_cells) in [([1300, 77], None), ([100, 1], None), ([5, 40_000], Some(1))] {
            let boards = [1, 2].map(|seed| random_board(width, height, 5, seed));
            let mut engines = [test_engine(), test_engine()];
            let [from, to] = [0, 1].map(|at| {
                engines[at].set_board(&boards[at], "/2/5".parse().unwrap(), Edges::Wrap, 0);
                let FrameCells::Textures(TextureFrame { cells, .. }) = engines[at].frame().cells else {
                    panic!("no textures")
                };
                cells.current().texture().clone()
            });
            duplicate(&mut Dispatcher::new(gpu(), band_cells).unwrap(), &from, &to).unwrap();
            engines[1].board().assert_same(&boards[0], "the duplicate");
        }
    }
}
