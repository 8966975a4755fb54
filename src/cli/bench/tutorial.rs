//! The one-cell-per-texel kernel that benchmarks compare with.

use std::sync::Arc;

use anyhow::Result;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Bound, Gpu, Readbacks, ShaderSource, Slot, shader_files};
use crate::life::reference::Board;

fn source() -> ShaderSource {
    let [(label, text)] = shader_files!["tutorial"];
    ShaderSource::new(label, text.to_owned(), &[Slot::Words, Slot::WordsOut])
}

/// Life on a torus whose width is a multiple of 64, as texture copies require.
pub(super) struct Tutorial<'a> {
    gpu: &'a Arc<Gpu>,
    texture: wgpu::Texture,
    there_and_back: [Bound; 2],
}

impl<'a> Tutorial<'a> {
    pub fn new(gpu: &'a Arc<Gpu>, board: &Board) -> Result<Self> {
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let textures = gpu.attempt(|| {
            [(); 2]
                .map(|()| gpu.texture("tutorial cells", [board.width, board.height, 1], TextureFormat::R32Uint, usage))
        })?;
        let [first, second] = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        let [texture, _] = textures;
        let words: Vec<u32> = board.cells.iter().map(|&cell| cell.into()).collect();
        gpu.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&words),
            rows_of(&texture),
            texture.size(),
        );
        let program = source().compute(gpu)?;
        Ok(Self {
            gpu,
            texture,
            there_and_back: [program.bind(gpu, &[&first, &second]), program.bind(gpu, &[&second, &first])],
        })
    }

    /// Takes two steps for each round, and waits for them.
    pub fn step(&self, rounds: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder("tutorial");
        for bound in (0..rounds).flat_map(|_| &self.there_and_back) {
            bound.run(&mut encoder, [self.texture.width(), self.texture.height()].map(|side| side.div_ceil(8)));
        }
        self.gpu.wait(Some(self.gpu.submit([encoder.finish()])))
    }

    pub fn board(&self) -> Result<Board> {
        let (width, height) = (self.texture.width(), self.texture.height());
        let mut encoder = self.gpu.encoder("tutorial");
        let readback = Readbacks::new(self.gpu.clone()).texture(&mut encoder, &self.texture, width * 4)?;
        self.gpu.submit([encoder.finish()]);
        Ok(Board { width, height, cells: readback.wait::<u32>()?.into_iter().map(|word| word as u8).collect() })
    }
}

fn rows_of(texture: &wgpu::Texture) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(texture.width() * 4), rows_per_image: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::{assert_translates, gpu};
    use crate::life::testing::random_board;
    use crate::life::{Edges, Rule};

    #[test]
    fn it_translates_and_runs_life() {
        assert_translates(&source());
        let gpu = gpu();
        let board = random_board(64, 21, 2, 1);
        let tutorial = Tutorial::new(&gpu, &board).unwrap();
        tutorial.step(3).unwrap();
        tutorial.board().unwrap().assert_same(&board.advance(Rule::life(), Edges::Wrap, 0, 6), "tutorial");
    }
}
