//! The GPU and the shader checks that tests share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use super::adapter::GpuChoice;
use super::device::Gpu;
use super::program::{ShaderSource, Slot};

/// The best adapter, or the one that `TORUS_LIFE_ADAPTER` names. A test always gets the same device, and
/// those that run beside it mostly get others, because lavapipe compiles one shader at a time on each.
pub(crate) fn gpu() -> Arc<Gpu> {
    static DEVICES: [LazyLock<Arc<Gpu>>; 8] = [const { LazyLock::new(own_gpu) }; 8];
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static THREAD: usize = THREADS.fetch_add(1, Ordering::Relaxed));
    DEVICES[THREAD.with(|&thread| thread) % DEVICES.len()].clone()
}

/// A device that no other test uses.
pub(crate) fn own_gpu() -> Arc<Gpu> {
    Gpu::headless(&GpuChoice { adapter: std::env::var("TORUS_LIFE_ADAPTER").ok(), ..GpuChoice::default() }).unwrap()
}

pub(crate) trait ShaderStruct: Sized {
    const NAME: &str;
    const FIELDS: &[(&str, usize)];

    /// Compares this struct with the one of the same name in a shader.
    fn assert_matches(source: &ShaderSource) {
        let module = parse(source);
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(Self::NAME)).expect(Self::NAME);
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", Self::NAME) };
        let fields: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!((&fields[..], *span as usize), (Self::FIELDS, size_of::<Self>()));
    }
}

fn parse(source: &ShaderSource) -> naga::Module {
    naga::front::wgsl::parse_str(&source.text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source.text)))
}

/// The slot that each binding of a shader needs, in order.
fn slots_of(module: &naga::Module) -> Vec<(u32, Slot)> {
    use naga::{AddressSpace, ImageClass, ScalarKind, StorageAccess, StorageFormat, TypeInner};
    let slot = |variable: &naga::GlobalVariable| match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => Slot::Uniform,
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => Slot::BufferOut,
        (AddressSpace::Storage { .. }, _) => Slot::Buffer,
        (_, TypeInner::Image { arrayed, class, .. }) => match (arrayed, class) {
            (true, ImageClass::Sampled { kind: ScalarKind::Uint, .. }) => Slot::WordArray,
            (false, ImageClass::Sampled { kind: ScalarKind::Uint, .. }) => Slot::Words,
            (false, ImageClass::Sampled { kind: ScalarKind::Float, .. }) => Slot::Image,
            (true, ImageClass::Storage { format: StorageFormat::Rgba32Uint, .. }) => Slot::WordArrayOut,
            (false, ImageClass::Storage { format: StorageFormat::R32Uint, .. }) => Slot::WordsOut,
            (false, ImageClass::Storage { format: StorageFormat::Rgba8Unorm, .. }) => Slot::ImageOut,
            _ => panic!("no slot holds {variable:?}"),
        },
        _ => Slot::Sampler,
    };
    let variables = module.global_variables.iter().map(|(_, variable)| variable);
    let mut slots: Vec<_> =
        variables.filter_map(|variable| Some((variable.binding?.binding, slot(variable)))).collect();
    slots.sort_by_key(|(binding, _)| *binding);
    slots
}

/// Validates a shader and its slots, and translates it for Vulkan, Metal and Direct3D.
pub(crate) fn assert_translates(source: &ShaderSource) {
    use naga::back::{hlsl, msl, spv};
    use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};

    let module = parse(source);
    assert_eq!(slots_of(&module), (0..).zip(source.slots.iter().copied()).collect::<Vec<_>>(), "{}", source.label);
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::SUBGROUP);
    validator.subgroup_stages(ShaderStages::COMPUTE).subgroup_operations(SubgroupOperationSet::all());
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source.text)));

    let spirv =
        spv::write_vec(&module, &info, &spv::Options { lang_version: (1, 3), ..Default::default() }, None).unwrap();
    assert!(!spirv.is_empty());
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok));
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let direct3d = hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None).unwrap();
    assert!(direct3d.entry_point_names.iter().all(Result::is_ok));
}
