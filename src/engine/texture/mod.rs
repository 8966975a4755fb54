//! The texture engine: the cells live on the GPU in two textures, and each pass reads one and writes
//! the other. `docs/internals/gpu-engine.md` has a picture and a glossary.

mod cells;
mod changes;
mod cluster_sorter;
mod count;
mod dispatcher;
mod edit;
mod edit_check;
mod engine;
mod extent;
mod growth;
mod keyframe;
mod read;
mod shaders;
mod shaping;
mod step;
#[cfg(test)]
mod tests;
mod transfer;
mod tree_upload;

pub(crate) use cells::{CellTextures, largest_side_granted, largest_side_within, memory_needed};
pub(crate) use changes::{ChangeBindings, WakeLog};
pub(crate) use engine::TextureEngine;
pub(crate) use shaders::{cells_linker, rule_linker};
pub(crate) use step::{ShapeRecords, Tuning, Workload, dense_shader_text};
