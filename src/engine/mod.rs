//! What steps the cells.

mod texture;

pub(crate) use texture::{
    Contents, Count, Frame, FrameSlot, HotSpot, Kernel, Keyframe, Shape, Skipping, TextureEngine, TooLarge, Tuning,
    Tutorial, memory_needed,
};
