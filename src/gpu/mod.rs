//! The graphics device, its shaders and its submissions. Nothing here knows of Life.

mod adapter;
mod compiler;
mod device;
mod driver_budget;
mod hardware;
mod linker;
mod machine;
mod memory;
mod pacer;
mod pipeline_cache;
mod program;
mod readback;
mod receipts;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use adapter::{GpuChoice, adapters, instance};
pub(crate) use compiler::{Compiler, is_compiling};
pub(crate) use device::Gpu;
pub(crate) use hardware::{Hardware, Make};
pub(crate) use linker::{Linked, Linker, file_name, shader_files};
pub(crate) use machine::Machine;
#[cfg(test)]
pub(crate) use memory::MemoryBudget;
pub(crate) use memory::Reservation;
pub(crate) use pacer::{Pacer, Submission};
pub(crate) use program::{
    Bound, GROUP, GROUPS_PER_ROW, Program, Resource, ShaderSource, Slot, bind, compute_pass, folded, shader_struct,
};
pub(crate) use readback::{Readback, Readbacks};
pub(crate) use receipts::Receipts;
