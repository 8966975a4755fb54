//! An open device: its resources, its queue, and its faults as errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use parking_lot::Mutex;
use wgpu::{Adapter, AdapterInfo, Backends};

use super::adapter::{Fault, GpuChoice, instance, matching};
use super::hardware::{Hardware, Make};
use super::memory::MemoryBudget;
use super::pipeline_cache::PipelineCache;

pub(crate) struct Gpu {
    pub adapter: Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: AdapterInfo,
    pub limits: wgpu::Limits,
    pub hardware: Hardware,
    pub memory: MemoryBudget,
    /// A sentence on why a better adapter is not in use, if one is not.
    pub passed_over: Option<String>,
    /// Set by a window while its view moves. On a software adapter, other work then comes in shorter pieces.
    pub frames_come_first: AtomicBool,
    pub(super) pipelines: PipelineCache,
    fault: Fault,
    /// Locked during each submission, so that other work can keep the queue to itself.
    submitting: Mutex<()>,
}

impl Gpu {
    pub fn headless(choice: &GpuChoice) -> Result<Arc<Self>> {
        let on = |backends| {
            let descriptor =
                wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
            Self::open(&instance(descriptor), choice, None)
        };
        // Starting OpenGL is slow, so it is tried only when nothing else serves.
        on(Backends::PRIMARY).or_else(|_| on(Backends::all()))
    }

    /// Opens the best adapter that works.
    pub fn open(instance: &wgpu::Instance, choice: &GpuChoice, surface: Option<&wgpu::Surface>) -> Result<Arc<Self>> {
        let mut first_refusal = None;
        for adapter in matching(instance, choice)? {
            let name = adapter.get_info().name;
            match Self::open_on(adapter, choice, surface) {
                Ok(gpu) => {
                    let passed_over = first_refusal.map(|refusal| format!("{refusal}, so {name} is used"));
                    if let Some(sentence) = &passed_over {
                        log::warn!("{sentence}");
                    }
                    return Ok(Arc::new(Self { passed_over, ..gpu }));
                }
                Err(why) => first_refusal = first_refusal.or(Some(format!("the adapter {name} {why}"))),
            }
        }
        bail!("{}; `torus-life adapters` lists any others", first_refusal.unwrap_or_default())
    }

    fn open_on(adapter: Adapter, choice: &GpuChoice, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let computes = adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        ensure!(computes, "has no compute shaders");
        ensure!(surface.is_none_or(|surface| adapter.is_surface_supported(surface)), "cannot draw to this display");
        if let Some(complaint) = choice.complaint_about(&adapter.get_info()) {
            bail!("keeps failing ({complaint})");
        }
        let (required_features, limits) = if choice.default_limits {
            (wgpu::Features::empty(), wgpu::Limits::default())
        } else {
            (adapter.features() & wgpu::Features::SUBGROUP, adapter.limits())
        };
        // Small blocks, so that the memory reserved stays close to the memory used.
        let memory_hints = wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: (1 << 20)..(8 << 20) };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("torus-life"),
            required_features,
            required_limits: limits,
            memory_hints,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| anyhow!("cannot be opened ({error})"))?;

        let gpu = Self::on(adapter, device, queue);
        let on_loss = gpu.fault.clone();
        let on_error = gpu.fault.clone();
        gpu.device.set_device_lost_callback(move |_, message| {
            drop(on_loss.set(format!("the GPU device was lost: {message}")))
        });
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            drop(on_error.set(format!("the GPU failed: {}", one_line(&error))))
        }));
        choice.opened.lock().push((gpu.info.clone(), gpu.fault.clone()));
        Ok(gpu)
    }

    /// Wraps a device that is open already. Its faults are its owner's to handle.
    pub fn on(adapter: Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = adapter.get_info();
        let limits = device.limits();
        Self {
            hardware: Hardware::of(&adapter, &device),
            memory: MemoryBudget::of(&adapter),
            passed_over: None,
            adapter,
            device,
            queue,
            info,
            limits,
            frames_come_first: AtomicBool::new(false),
            pipelines: PipelineCache::new(),
            fault: Arc::default(),
            submitting: Mutex::new(()),
        }
    }

    #[cfg(test)]
    pub fn has_subgroups(&self) -> bool {
        self.hardware.subgroup_sizes.is_some()
    }

    pub fn is_software(&self) -> bool {
        self.hardware.make == Make::Software
    }

    /// Marks the device as failed, so that its owner moves to another.
    pub fn fail(&self, fault: &str) -> anyhow::Error {
        anyhow!("{}", self.fault.get_or_init(|| fault.to_owned()))
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }

    /// Waits for one submission, or for all.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    pub fn poll(&self, kind: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu reports a device that is lost during the poll by panicking.
        if !matches!(catch_unwind(AssertUnwindSafe(|| self.device.poll(kind))), Ok(Ok(_))) {
            return Err(self.fail("the GPU device was lost"));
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

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub fn submit(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        let _submitting = self.submitting.lock();
        self.queue.submit(commands)
    }

    /// How long some commands take, with nothing else on the queue.
    pub fn time(&self, commands: wgpu::CommandBuffer) -> Result<Duration> {
        self.without_submissions(|| {
            self.wait(None)?;
            let started = Instant::now();
            self.wait(Some(self.queue.submit([commands]))).map(|()| started.elapsed())
        })
    }

    /// Keeps other threads from submitting during work that needs an idle GPU.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _submitting = self.submitting.lock();
        work()
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn storage_buffer(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    /// A uniform buffer that holds a value, labelled with the name of its type.
    pub fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        let buffer = self.buffer(
            std::any::type_name::<T>(),
            (size_of_val(value) as u64).next_multiple_of(16),
            wgpu::BufferUsages::UNIFORM,
        );
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(value));
        buffer
    }

    pub fn texture(
        &self,
        label: &str,
        size: [u32; 3],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// The bytes that the device has allocated, where its backend can tell.
    pub fn allocated_bytes(&self) -> Option<u64> {
        self.device.generate_allocator_report().map(|report| report.total_allocated_bytes)
    }
}

fn one_line(error: &wgpu::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
