//! What holds the cells and steps them: the contract of an engine, the frame that it shows, and the
//! engines themselves. Nothing here knows of commands, windows or files.

mod contract;
mod frame;
mod messages;
mod shape;
mod sifted;
#[cfg(test)]
pub(crate) mod testing;
mod texture;

pub(crate) use contract::{Engine, Inspect};
pub(crate) use frame::{Frame, FrameSlot};
pub(crate) use messages::{
    Contents, Count, Details, Edit, HotSpot, Keyframe, Position, Preference, Skipping, Stepped, TooLarge,
};
pub(crate) use shape::{Kernel, Shape, Spelling, Trial};
pub(crate) use sifted::SiftedTile;
pub(crate) use texture::{
    ChangeBindings, ShapeRecords, TextureEngine, Tuning, Tutorial, WakeLog, Workload, cells_linker, dense_shader_text,
    memory_needed,
};
