//! What `shaders/edit/shaped.wgsl` is told of a soup.

use crate::gpu::{Gpu, shader_struct};
use crate::life::{ShapedSoup, Terrain};

shader_struct! {
    pub(super) struct ShapeParameters {
        keys: [u32; 2],
        offsets: [i32; 2],
        frame_corner: [i32; 2],
        frame_size: [u32; 2],
        whole_steps: [u32; 2],
        part_steps: [u32; 2],
        hills: [u32; 2],
        picture_size: [u32; 2],
        threshold: u32,
        maps: u32,
        terrain: u32,
        layers: u32,
        block_bits: u32,
        padding: u32,
    }
}

/// The uniform, and the picture's pixels.
pub(super) fn shaping_buffers(gpu: &Gpu, shaped: &ShapedSoup) -> [wgpu::Buffer; 2] {
    let ShapedSoup { soup, shape, frame, islands, .. } = shaped;
    let (terrain, block_bits, picture) = match &shape.terrain {
        Terrain::Uniform | Terrain::Patch(_) => (0, 31, None),
        Terrain::Islands => (1, islands.block_bits, None),
        Terrain::Ramp => (2, 0, None),
        Terrain::Picture(picture) => (3, 0, Some(picture)),
    };
    let shaping = ShapeParameters {
        keys: soup.keys(),
        offsets: shape.symmetry.offsets,
        frame_corner: [frame.x as i32, frame.y as i32],
        frame_size: frame.small_sides(),
        whole_steps: shaped.steps().map(|[whole, _]| whole),
        part_steps: shaped.steps().map(|[_, part]| part),
        hills: islands.hills,
        picture_size: picture.map_or([0; 2], |picture| picture.size()),
        threshold: soup.density.threshold(),
        maps: shape.symmetry.maps.into(),
        terrain,
        layers: islands.layers,
        block_bits,
        padding: 0,
    };
    let mut pixels = picture.map_or(vec![0], |picture| picture.pixels().to_vec());
    pixels.resize(pixels.len().next_multiple_of(4), 0);
    let buffer = gpu.storage_buffer("soup picture", pixels.len() as u64);
    gpu.queue.write_buffer(&buffer, 0, &pixels);
    [gpu.uniform(&shaping), buffer]
}
