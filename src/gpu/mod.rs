//! The graphics device, its shaders and its submissions. Nothing here knows of Life.

mod adapter;
mod device;
mod linker;
mod pacer;
mod program;
mod readback;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use adapter::{GpuChoice, adapters, instance};
pub(crate) use device::Gpu;
pub(crate) use linker::{Linked, Linker, file_name, shader_files};
pub(crate) use pacer::{Pacer, Submission};
pub(crate) use program::{
    Bound, GROUP, GROUPS_PER_ROW, Program, Resource, ShaderSource, Slot, bind, compute_pass, folded, shader_struct,
};
pub(crate) use readback::{Readback, Readbacks};
