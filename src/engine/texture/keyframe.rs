//! Copies of the whole world that stay on the GPU.

use anyhow::{Context, Result, ensure};

use super::cells::{CellTextures, Layout};
use super::dispatcher::Dispatcher;
use super::extent::Extent;
use super::transfer::{copy_over, copy_whole};
use crate::engine::messages::{EngineKind, Keyframe, WorldInfo};
use crate::gpu::{Gpu, Reservation};

/// What keyframes leave free for the pictures of the window, once they and the cells take more than that.
const SPARE_BYTES: u64 = 256 << 20;

pub(super) struct TextureKeyframe {
    texture: wgpu::Texture,
    reservation: Reservation,
    pub info: WorldInfo,
    pub extent: Extent,
}

impl TextureKeyframe {
    /// Copies the present cells, into the texture of an unwanted keyframe if that is the right size.
    pub fn take(
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        info: WorldInfo,
        unwanted: Option<Keyframe>,
    ) -> Result<Keyframe> {
        let layout = cells.layout();
        let current = cells.current().texture();
        let unwanted = unwanted.and_then(|unwanted| unwanted.contents.downcast::<Self>().ok());
        let (texture, reservation) = match unwanted.filter(|unwanted| unwanted.texture.size() == current.size()) {
            Some(unwanted) => {
                copy_over(dispatcher, current, &unwanted.texture)?;
                (unwanted.texture, unwanted.reservation)
            }
            None => {
                let (texture, reservation) = allocate(&dispatcher.gpu, layout)?;
                copy_whole(dispatcher, current, &texture)?;
                (texture, reservation)
            }
        };
        Ok(Keyframe {
            bytes: layout.texture_bytes(),
            engine: EngineKind::Gpu,
            contents: Box::new(Self { texture, reservation, info, extent: cells.extent() }),
        })
    }

    pub fn inside(keyframe: &Keyframe) -> Result<&Self> {
        keyframe.contents.downcast_ref().context("that keyframe is another engine's")
    }

    pub fn copy_to_other(&self, dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<()> {
        copy_over(dispatcher, &self.texture, cells.other().texture())
    }
}

fn allocate(gpu: &Gpu, layout: Layout) -> Result<(wgpu::Texture, Reservation)> {
    let memory = &gpu.memory;
    let bytes = layout.texture_bytes();
    let reserved = memory.reserved() + bytes;
    // So keyframes also leave a third of the budget free.
    let spare = (reserved / 2).max(if reserved > SPARE_BYTES { SPARE_BYTES } else { 0 });
    ensure!(memory.free() >= bytes + spare, "there is no room for another keyframe");
    let reservation = memory.reserve(bytes)?;
    Ok((gpu.attempt(|| layout.texture(gpu, "keyframe"))?, reservation))
}
