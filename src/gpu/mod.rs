//! The graphics device, its shaders and its submissions. Nothing here knows of Life.

mod device;
mod program;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use device::{Gpu, GpuChoice, adapters};
pub(crate) use program::{
    Bound, CELLS_WGSL, GROUP, Program, Resource, ShaderSource, Slot, bind, folded, shader, shader_struct,
};
