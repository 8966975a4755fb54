//! `adapters`: lists what `--adapter` can choose from.

use anyhow::Result;
use serde::Serialize;

use super::args::GpuArgs;
use super::console::print;
use crate::gpu::adapters;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Description {
    name: String,
    backend: &'static str,
    kind: &'static str,
    driver: String,
    subgroups: bool,
    compute: bool,
    max_texture_side: u32,
}

pub(super) fn list(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let list: Vec<_> = adapters(&gpu.choice())?.iter().map(describe).collect();
    if args.json {
        return print(&serde_json::to_string(&list)?);
    }
    list.into_iter().try_for_each(|Description { name, backend, kind, driver, subgroups, compute, .. }| {
        print(&format!(
            "{name}\n  {backend}, {kind}, {driver}; {}",
            match (compute, subgroups) {
                (false, _) => "no compute shaders, so it cannot be used",
                (true, true) => "subgroup kernel",
                (true, false) => "portable kernel",
            }
        ))
    })
}

fn describe(adapter: &wgpu::Adapter) -> Description {
    let info = adapter.get_info();
    Description {
        backend: info.backend.to_str(),
        kind: match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete",
            wgpu::DeviceType::IntegratedGpu => "integrated",
            wgpu::DeviceType::VirtualGpu => "virtual",
            wgpu::DeviceType::Cpu => "software",
            wgpu::DeviceType::Other => "other",
        },
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        subgroups: adapter.features().contains(wgpu::Features::SUBGROUP),
        compute: adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS),
        max_texture_side: adapter.limits().max_texture_dimension_2d,
        name: info.name,
    }
}
