//! What holds the cells and steps them: the contract of an engine, the frame that it shows, and the
//! engines themselves. Nothing here knows of commands, windows or files.

mod contract;
mod frame;
mod messages;
#[cfg(test)]
pub(crate) mod testing;
mod texture;

pub(crate) use contract::{Engine, Inspect};
pub(crate) use frame::{Frame, FrameSlot};
pub(crate) use messages::{
    Contents, Count, Details, Edit, HotSpot, Kernel, Keyframe, Position, Preference, Shape, Skipping, Stepped, TooLarge,
};
pub(crate) use texture::{TextureEngine, Tuning, Tutorial, cells_linker, memory_needed};
