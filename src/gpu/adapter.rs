//! Finds the adapters of this machine, and chooses one.

use anyhow::{Result, bail};
use wgpu::{Adapter, Backends, DeviceType};

use crate::support::quoted;

#[derive(Clone, Debug, Default)]
pub(crate) struct GpuChoice {
    /// Part of an adapter's name, or the name of a backend.
    pub adapter: Option<String>,
    /// Ask for no more than every WebGPU device has.
    pub default_limits: bool,
}

pub(crate) fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Checking our own indirect dispatches would add a dispatch to each.
    descriptor.flags = wgpu::InstanceFlags::empty();
    // After `with_env`, which resets it. Without it, some drivers page to the host or to disk and report nothing.
    descriptor = descriptor.with_env();
    descriptor.memory_budget_thresholds.for_resource_creation = Some(90);
    wgpu::Instance::new(descriptor)
}

/// Every adapter that matches the choice, best first.
pub(crate) fn adapters(choice: &GpuChoice) -> Result<Vec<Adapter>> {
    matching(&instance(wgpu::InstanceDescriptor::new_without_display_handle()), choice)
}

fn ranked(instance: &wgpu::Instance) -> Vec<Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kinds = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Other, DeviceType::VirtualGpu];
        (
            kinds.iter().position(|kind| *kind == info.device_type).unwrap_or(kinds.len()),
            info.backend == wgpu::Backend::Gl,
        )
    });
    adapters
}

fn matching(instance: &wgpu::Instance, choice: &GpuChoice) -> Result<Vec<Adapter>> {
    let mut adapters = ranked(instance);
    if adapters.is_empty() {
        bail!("no graphics adapter was found; install a Vulkan driver, such as Debian's mesa-vulkan-drivers");
    }
    if let Some(text) = &choice.adapter {
        let wanted = text.to_lowercase();
        adapters.retain(|adapter| {
            let info = adapter.get_info();
            info.name.to_lowercase().contains(&wanted) || info.backend.to_str() == wanted
        });
        if adapters.is_empty() {
            bail!("no adapter matches {}; `torus-life adapters` lists them", quoted(text));
        }
    }
    Ok(adapters)
}

pub(super) fn choose(
    instance: &wgpu::Instance,
    choice: &GpuChoice,
    surface: Option<&wgpu::Surface>,
) -> Result<Adapter> {
    let adapters = matching(instance, choice)?;
    let lack = |adapter: &Adapter| {
        let computes = adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        let presents = surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        [(computes, "has no compute shaders"), (presents, "cannot draw to this display")]
            .into_iter()
            .find(|need| !need.0)
    };
    match (adapters.iter().find(|adapter| lack(adapter).is_none()), lack(&adapters[0])) {
        (Some(adapter), _) => Ok(adapter.clone()),
        (None, lack) => bail!(
            "the adapter {} {}; choose another with --adapter",
            adapters[0].get_info().name,
            lack.unwrap_or_default().1
        ),
    }
}
