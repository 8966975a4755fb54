//! Puts part of a tree into textures, so that the same shaders draw it.

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use crate::gpu::Gpu;
use crate::life::{Grid, LEAF_LEVEL, Quadtree, Rect, Rule};

impl CellTextures {
    /// The cells of `window`, which starts at the corner of a leaf. The other texture differs where `activity`
    /// has cells. `unwanted` textures are used again if they suit.
    pub fn of_tree(
        gpu: &Gpu,
        unwanted: Option<Self>,
        [tree, activity]: [&Quadtree; 2],
        window: Rect,
        grid: Grid,
        rule: Rule,
    ) -> Result<Self> {
        let cells =
            unwanted.map_or_else(|| Self::new(gpu, grid, rule), |unwanted| unwanted.or_new(gpu, grid.into(), rule))?;
        let layout = cells.layout();
        let [width, height, layers] = cells.layout().texture_size();
        let mut texels = vec![[0u32; 4]; (width * height * layers) as usize];
        for (tree, view) in [(tree, cells.current()), (activity, cells.other())] {
            tree.squares(LEAF_LEVEL, window, |leaf, place| {
                let x = (place.x - window.x) as u32;
                let top = (place.y - window.y) as u32;
                for (rows, plane) in leaf.iter().flat_map(|leaf| leaf.planes()).zip(0..layout.planes) {
                    for (&row, y) in rows.iter().zip(top..layout.height) {
                        let texel =
                            &mut texels[((plane * layout.plane_layers * height + y) * width + x / TEXEL) as usize];
                        for (channel, word) in texel.iter_mut().enumerate() {
                            *word ^= every_fourth(row >> channel) << (x % TEXEL / 4);
                        }
                    }
                }
                anyhow::Ok(())
            })?;
            let rows = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(16 * width),
                rows_per_image: Some(height),
            };
            gpu.queue.write_texture(
                view.texture().as_image_copy(),
                bytemuck::cast_slice(&texels),
                rows,
                view.texture().size(),
            );
        }
        Ok(cells)
    }
}

/// Bits 0, 4, 8 and 12, side by side.
fn every_fourth(row: u16) -> u32 {
    let bits = u32::from(row & 0x1111);
    let pairs = (bits | bits >> 3) & 0x0303;
    (pairs | pairs >> 6) & 0xf
}
