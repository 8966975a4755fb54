//! Copies of the whole world that stay on the GPU.

use anyhow::{Context, Result, ensure};

use super::cells::{CellTextures, Layout};
use super::dispatcher::Dispatcher;
use super::transfer::copy_whole;
use crate::engine::messages::{Keyframe, Position};
use crate::gpu::{Gpu, Reservation};
use crate::life::Grid;

/// What keyframes leave free for the pictures of the window.
const SPARE_BYTES: u64 = 256 << 20;

pub(super) struct TextureKeyframe {
    texture: wgpu::Texture,
    reservation: Reservation,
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
        let (texture, reservation) = match unwanted.filter(|unwanted| unwanted.texture.size() == current.size()) {
            Some(unwanted) => (unwanted.texture, unwanted.reservation),
            None => allocate(&dispatcher.gpu, layout)?,
        };
        copy_whole(dispatcher, current, &texture)?;
        Ok(Keyframe {
            bytes: layout.texture_bytes(),
            contents: Box::new(Self { texture, reservation, position, extent: cells.grid() }),
        })
    }

    pub fn inside(keyframe: &Keyframe) -> Result<&Self> {
        keyframe.contents.downcast_ref().context("that keyframe is another engine's")
    }

    pub fn copy_to_other(&self, dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<()> {
        copy_whole(dispatcher, &self.texture, cells.other().texture())
    }
}

fn allocate(gpu: &Gpu, layout: Layout) -> Result<(wgpu::Texture, Reservation)> {
    let reservation = gpu.memory.reserve(layout.texture_bytes())?;
    ensure!(gpu.memory.reserved() <= gpu.memory.limit / 3 * 2, "keyframes leave a third of the budget free");
    let texture = gpu.attempt(|| layout.texture(gpu, "keyframe"))?;
    if gpu.memory.reserved() > SPARE_BYTES {
        drop(gpu.attempt(|| gpu.buffer("spare memory", SPARE_BYTES, wgpu::BufferUsages::COPY_SRC))?);
    }
    Ok((texture, reservation))
}
