//! Chooses an adapter, opens its device, and turns the device's faults into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use wgpu::{Adapter, AdapterInfo, Backends, DeviceType};

use crate::support::quoted;

#[derive(Clone, Debug, Default)]
pub(crate) struct GpuChoice {
    /// Part of an adapter's name, or the name of a backend.
    pub adapter: Option<String>,
    /// Ask for no more than every WebGPU device has.
    pub default_limits: bool,
}

pub(crate) struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: AdapterInfo,
    pub limits: wgpu::Limits,
    /// The first thing that went wrong. No result is trusted after it.
    fault: Arc<OnceLock<String>>,
}

/// Every adapter that matches the choice, best first.
pub(crate) fn adapters(choice: &GpuChoice) -> Result<Vec<Adapter>> {
    matching(&Gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle()), choice)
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

impl Gpu {
    pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        // Checking our own indirect dispatches would add a dispatch to each.
        descriptor.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(descriptor.with_env())
    }

    pub fn headless(choice: &GpuChoice) -> Result<Arc<Self>> {
        let on = |backends| {
            let descriptor =
                wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
            Self::open(&Self::instance(descriptor), choice, None)
        };
        // Starting OpenGL is slow, so it is tried only when nothing else serves.
        on(Backends::PRIMARY).or_else(|_| on(Backends::all()))
    }

    pub fn open(instance: &wgpu::Instance, choice: &GpuChoice, surface: Option<&wgpu::Surface>) -> Result<Arc<Self>> {
        let adapter = choose(instance, choice, surface)?;
        let info = adapter.get_info();
        let (required_features, limits) = if choice.default_limits {
            (wgpu::Features::empty(), wgpu::Limits::default())
        } else {
            (adapter.features() & wgpu::Features::SUBGROUP, adapter.limits())
        };
        // Small blocks, so that the memory reserved stays close to the memory used.
        let memory_hints = wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: (1 << 20)..(8 << 20) };
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits: limits.clone(),
            memory_hints,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| anyhow!("the adapter {} cannot be opened: {error}", info.name))?;

        let fault = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |reason, _| {
            drop(on_loss.set(format!("the GPU device was lost ({reason:?})")))
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            drop(on_error.set(format!("the GPU failed: {}", one_line(&error))))
        }));
        Ok(Arc::new(Self { adapter, device, queue, info, limits, fault }))
    }

    pub fn has_subgroups(&self) -> bool {
        self.device.features().contains(wgpu::Features::SUBGROUP)
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }

    /// Waits for one submission, or for all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        // wgpu reports a device that is lost during the wait by panicking.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }));
        if !matches!(catch_unwind(poll), Ok(Ok(_))) {
            self.fault.get_or_init(|| "the GPU device was lost".to_owned());
        }
        self.check()
    }

    /// Runs code that panics when the device is lost under it, as egui's renderer does.
    pub fn surviving_loss(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|panic| self.wait(None).map(|()| std::panic::resume_unwind(panic)))
    }

    /// Runs `make` so that its failure is an error and not a fault.
    pub fn attempt<T>(&self, make: impl FnOnce() -> T) -> Result<T> {
        let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let made = make();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check()?;
        match errors.first() {
            Some(wgpu::Error::OutOfMemory { .. }) => bail!("it is out of memory"),
            Some(error) => bail!(one_line(error)),
            None => Ok(made),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn storage_buffer(&self, size: u64) -> wgpu::Buffer {
        self.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        let buffer = self.buffer((size_of_val(value) as u64).next_multiple_of(16), wgpu::BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(value));
        buffer
    }

    pub fn texture(&self, size: [u32; 3], format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// Waits for all that is submitted, and returns what `staging` then holds.
    pub fn download<T: bytemuck::Pod>(&self, staging: &wgpu::Buffer) -> Result<Vec<T>> {
        let (mapped, is_mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(mapped.send(result)));
        self.wait(None)?;
        // Another thread's poll may be the one that runs the callback.
        is_mapped.recv()?.context("reading from the GPU failed")?;
        Ok(bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..)?[..]))
    }

    /// The bytes that the device has allocated, where its backend can tell.
    pub fn allocated_bytes(&self) -> Option<u64> {
        self.device.generate_allocator_report().map(|report| report.total_allocated_bytes)
    }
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

fn choose(instance: &wgpu::Instance, choice: &GpuChoice, surface: Option<&wgpu::Surface>) -> Result<Adapter> {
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

fn one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
