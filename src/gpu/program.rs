//! Turns WGSL text into pipelines, and binds and dispatches them.

use anyhow::{Context, Result};
use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderRuntimeChecks, TextureFormat, TextureViewDimension};

use super::device::Gpu;

/// Declares the Rust twin of a WGSL struct. A test compares their fields and offsets.
macro_rules! shader_struct {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $(pub $field: $type,)* }

        #[cfg(test)]
        impl $crate::gpu::testing::ShaderStruct for $name {
            const NAME: &str = stringify!($name);
            const FIELDS: &[(&str, usize)] = &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*];
        }
    };
}
pub(crate) use shader_struct;

/// The size of a workgroup, where a shader has no reason for another.
pub(crate) const GROUP: u32 = 64;
/// Long dispatches are folded into rows of this many workgroups.
pub(crate) const GROUPS_PER_ROW: u32 = 32768;

/// What a binding holds. `Words` is a texture of integers, `WordArray` an array of those, and `Out` means that the
/// shader writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Uniform,
    WordArray,
    WordArrayOut,
    Buffer,
    BufferOut,
    Image,
    ImageOut,
    Sampler,
    Words,
    WordsOut,
}

impl Slot {
    fn binding_type(self) -> BindingType {
        use TextureViewDimension::{D2, D2Array};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let sampled =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let access = wgpu::StorageTextureAccess::WriteOnly;
        let written = |format, view_dimension| BindingType::StorageTexture { access, format, view_dimension };
        match self {
            Self::Uniform => buffer(BufferBindingType::Uniform),
            Self::Buffer => buffer(BufferBindingType::Storage { read_only: true }),
            Self::BufferOut => buffer(BufferBindingType::Storage { read_only: false }),
            Self::WordArray => sampled(wgpu::TextureSampleType::Uint, D2Array),
            Self::Words => sampled(wgpu::TextureSampleType::Uint, D2),
            Self::Image => sampled(wgpu::TextureSampleType::Float { filterable: true }, D2),
            Self::WordArrayOut => written(TextureFormat::Rgba32Uint, D2Array),
            Self::WordsOut => written(TextureFormat::R32Uint, D2),
            Self::ImageOut => written(TextureFormat::Rgba8Unorm, D2),
            Self::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        }
    }
}

/// A whole shader, its entry point, and its bindings in order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ShaderSource {
    pub label: &'static str,
    pub text: String,
    pub entry: &'static str,
    pub slots: Vec<Slot>,
    is_checked: bool,
}

impl ShaderSource {
    pub fn new(label: &'static str, text: String, slots: &[Slot]) -> Self {
        Self { label, text, entry: "main", slots: slots.to_vec(), is_checked: true }
    }

    pub fn entered_at(self, entry: &'static str) -> Self {
        Self { entry, ..self }
    }

    /// Leaves out naga's loop counters and bounds checks, which keep a step kernel out of registers.
    ///
    /// # Safety
    ///
    /// Every loop of the shader must end, and every index must be in bounds.
    pub unsafe fn unchecked(self) -> Self {
        Self { is_checked: false, ..self }
    }

    /// Compiles a shader that nothing can stand in for. A device that refuses it is marked as failed.
    pub fn compute(&self, gpu: &Gpu) -> Result<Program> {
        self.try_compute(gpu).map_err(|error| gpu.fail(&format!("{error:#}")))
    }

    pub fn descriptor(&self) -> wgpu::ShaderModuleDescriptor<'_> {
        wgpu::ShaderModuleDescriptor {
            label: Some(self.label),
            source: wgpu::ShaderSource::Wgsl(self.text.as_str().into()),
        }
    }

    pub fn layout(&self, gpu: &Gpu, visibility: wgpu::ShaderStages) -> wgpu::PipelineLayout {
        let entry = |(slot, binding): (&Slot, u32)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty: slot.binding_type(),
            count: None,
        };
        let entries: Vec<_> = self.slots.iter().zip(0..).map(entry).collect();
        let group = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(self.label), entries: &entries });
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.label),
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        })
    }

    pub fn try_compute(&self, gpu: &Gpu) -> Result<Program> {
        let checks = if self.is_checked { ShaderRuntimeChecks::checked() } else { ShaderRuntimeChecks::unchecked() };
        // Each shader writes its workgroup's memory before it reads that, and zeroing it takes DXC seconds to compile.
        let compilation_options =
            wgpu::PipelineCompilationOptions { zero_initialize_workgroup_memory: false, ..Default::default() };
        let create = || {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(self.label),
                // SAFETY: checks are left out only where the caller of `unchecked` has vouched for the shader.
                module: &unsafe { gpu.device.create_shader_module_trusted(self.descriptor(), checks) },
                layout: Some(&self.layout(gpu, wgpu::ShaderStages::COMPUTE)),
                entry_point: Some(self.entry),
                compilation_options,
                cache: None,
            })
        };
        let pipeline = gpu.pipelines.get_or_compile(&self.text, self.entry, || gpu.attempt(create));
        let pipeline = pipeline.with_context(|| format!("{} cannot run the shader `{}`", gpu.info.name, self.label))?;
        Ok(Program { label: self.label, layout: pipeline.get_bind_group_layout(0), pipeline })
    }
}

/// A buffer, view or sampler.
pub(crate) trait Resource {
    fn binding(&self) -> BindingResource<'_>;
}

impl Resource for wgpu::Buffer {
    fn binding(&self) -> BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Resource for wgpu::TextureView {
    fn binding(&self) -> BindingResource<'_> {
        BindingResource::TextureView(self)
    }
}

impl Resource for wgpu::Sampler {
    fn binding(&self) -> BindingResource<'_> {
        BindingResource::Sampler(self)
    }
}

pub(crate) fn bind(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    resources: &[&dyn Resource],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.iter().zip(0..).map(|(r, binding)| wgpu::BindGroupEntry { binding, resource: r.binding() }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}

/// Enough workgroups for so many invocations, folded as `invocation` in the shaders expects.
pub(crate) fn folded(invocations: u32, group_size: u32) -> [u32; 2] {
    let groups = invocations.div_ceil(group_size);
    [groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW)]
}

#[derive(Clone)]
pub(crate) struct Program {
    label: &'static str,
    pub(super) pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl Program {
    pub fn bind(&self, gpu: &Gpu, resources: &[&dyn Resource]) -> Bound {
        Bound {
            label: self.label,
            pipeline: self.pipeline.clone(),
            group: bind(gpu, self.label, &self.layout, resources),
        }
    }
}

/// A pipeline with its resources.
pub(crate) struct Bound {
    label: &'static str,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Bound {
    pub fn set(&self, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, [across, down]: [u32; 2]) {
        self.set(pass);
        pass.dispatch_workgroups(across, down, 1);
    }

    /// Dispatches in a compute pass of its own.
    pub fn run(&self, encoder: &mut wgpu::CommandEncoder, groups: [u32; 2]) {
        self.dispatch(&mut compute_pass(encoder, self.label), groups);
    }
}

pub(crate) fn compute_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None })
}
