//! Finds the adapters of this machine, and remembers which of them have failed.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use wgpu::{Adapter, AdapterInfo, Backends, DeviceType};

use crate::support::{Cancelled, quoted};

/// One failure may be chance, as when the machine has slept. After so many, an adapter is given up.
const MAX_FAILURES: usize = 2;

/// The first thing that went wrong with a device. No result of it is trusted after that.
pub(super) type Fault = Arc<OnceLock<String>>;

/// Which adapters may be used. A clone shares what is known of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct GpuChoice {
    /// Part of an adapter's name, or the name of a backend.
    pub adapter: Option<String>,
    /// Ask for no more than every WebGPU device has.
    pub default_limits: bool,
    /// Each device that has been opened.
    pub opened: Arc<Mutex<Vec<(AdapterInfo, Fault)>>>,
}

impl GpuChoice {
    /// Does some work again whenever a device fails under it. The work opens its own, and so gets the next adapter once
    /// one has been given up, and an error once all have.
    pub fn surviving_faults<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        loop {
            let earlier = self.faults(|_| true).len();
            match (work(), self.faults(|_| true).get(earlier)) {
                (Err(error), Some(fault)) if !error.is::<Cancelled>() => log::warn!("{fault}; starting it again"),
                (outcome, _) => return outcome,
            }
        }
    }

    /// Forgets an adapter's failures, after it has worked well for a while.
    pub fn forgive(&self, adapter: &AdapterInfo) {
        self.opened.lock().retain(|(info, _)| info != adapter);
    }

    /// Why an adapter is given up, if it is.
    pub(super) fn complaint_about(&self, adapter: &AdapterInfo) -> Option<String> {
        self.faults(|info| info == adapter).into_iter().nth(MAX_FAILURES - 1)
    }

    fn faults(&self, is_wanted: impl Fn(&AdapterInfo) -> bool) -> Vec<String> {
        let opened = self.opened.lock();
        opened.iter().filter(|(info, _)| is_wanted(info)).filter_map(|(_, fault)| fault.get().cloned()).collect()
    }
}

pub(crate) fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Checking our own indirect dispatches would add a dispatch to each.
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

/// Every adapter that matches the choice, best first.
pub(crate) fn adapters(choice: &GpuChoice) -> Result<Vec<Adapter>> {
    matching(&instance(wgpu::InstanceDescriptor::new_without_display_handle()), choice)
}

/// The adapters that match the choice, best first. It is an error if there are none.
pub(super) fn matching(instance: &wgpu::Instance, choice: &GpuChoice) -> Result<Vec<Adapter>> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kinds = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Other, DeviceType::VirtualGpu];
        (
            kinds.iter().position(|kind| *kind == info.device_type).unwrap_or(kinds.len()),
            info.backend == wgpu::Backend::Gl,
        )
    });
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
