//! What holds the cells and steps them: the contract of an engine, the frame that it shows, and the
//! engines themselves. Nothing here knows of commands, windows or files.

mod auto;
mod census_tile;
mod contract;
mod cpu;
mod frame;
mod hashlife;
mod messages;
mod shape;
#[cfg(test)]
pub(crate) mod testing;
mod texture;

pub(crate) use auto::{AutoEngine, EngineSettings};
pub(crate) use census_tile::{CENSUS_MARGIN, CENSUS_REACH, CensusTile, SmallCluster};
pub(crate) use contract::{ActivityWait, Engine, Inspect, Preferences, Sharing};
pub(crate) use cpu::{BITMAP_SIDE, Bitmap, CpuEngine, CpuKernel, SQUARE_SIDE, Scratch, SmallWorld, Square, StepReport};
pub(crate) use frame::{Frame, FrameCells, FrameSlot, TextureFrame};
#[cfg(test)]
pub(crate) use hashlife::HashLife;
pub(crate) use messages::{
    Contents, Count, Details, Edit, EngineChoice, EngineKind, HotSpot, Keyframe, Skipping, Stepped, TooLarge, WorldInfo,
};
pub(crate) use shape::{GateForm, Kernel, Shape, ShapeTiming};
pub(crate) use texture::{
    CellTextures, ChangeBindings, ShapeRecords, TextureEngine, Tuning, WakeLog, Workload, cells_linker,
    dense_shader_text, largest_side_granted, largest_side_within, memory_needed, rule_linker,
};
