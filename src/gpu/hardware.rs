//! What a kernel's shape must know of a GPU, as plain data, so that shapes can be chosen for one that is not here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub(crate) enum Make {
    Nvidia,
    Amd,
    Intel,
    Apple,
    #[cfg_attr(feature = "app", value(skip))]
    Software,
    /// Phones' GPUs, mostly.
    #[cfg_attr(feature = "app", value(skip))]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hardware {
    pub make: Make,
    /// The fewest and the most lanes of a subgroup, if there are subgroups.
    pub subgroup_sizes: Option<[u32; 2]>,
    pub largest_workgroup: u32,
    pub workgroup_bytes: u32,
    pub most_workgroups: u32,
    /// The number of multiprocessors, if the driver says, as NVIDIA's does under Vulkan.
    pub multiprocessors: Option<u32>,
}

impl Hardware {
    pub(super) fn of(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Self {
        let info = adapter.get_info();
        let make = match info.vendor {
            _ if info.device_type == wgpu::DeviceType::Cpu => Make::Software,
            0x10de => Make::Nvidia,
            0x1002 => Make::Amd,
            0x8086 => Make::Intel,
            // Metal gives no vendor, and names the GPU after its maker.
            _ if info.name.starts_with("AMD") => Make::Amd,
            _ if info.name.starts_with("Intel") => Make::Intel,
            _ if info.name.starts_with("Apple") => Make::Apple,
            _ => Make::Other,
        };
        let limits = device.limits();
        let has_subgroups = device.features().contains(wgpu::Features::SUBGROUP);
        Self {
            make,
            subgroup_sizes: has_subgroups.then_some([info.subgroup_min_size, info.subgroup_max_size]),
            largest_workgroup: limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            most_workgroups: limits.max_compute_workgroups_per_dimension,
            multiprocessors: multiprocessors(adapter),
        }
    }

    /// A recent GPU of a make.
    pub fn typical(make: Make) -> Self {
        let subgroup_sizes = Some(match make {
            Make::Nvidia => [32, 32],
            Make::Amd => [32, 64],
            Make::Intel => [8, 32],
            Make::Software => [8, 8],
            Make::Apple | Make::Other => [4, 64],
        });
        Self {
            make,
            subgroup_sizes,
            largest_workgroup: 1024,
            workgroup_bytes: 32 << 10,
            most_workgroups: 65535,
            multiprocessors: None,
        }
    }
}

#[cfg(not(target_vendor = "apple"))]
fn multiprocessors(adapter: &wgpu::Adapter) -> Option<u32> {
    use ash::vk;
    // SAFETY: the adapter is only read.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let instance = adapter.shared_instance();
    let capabilities = adapter.physical_device_capabilities();
    if instance.instance_api_version() < vk::API_VERSION_1_1
        || !capabilities.supports_extension(ash::nv::shader_sm_builtins::NAME)
    {
        return None;
    }
    let mut counts = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut counts);
    // SAFETY: Vulkan 1.1 has the call, and the device has the extension whose structure it is given.
    unsafe { instance.raw_instance().get_physical_device_properties2(adapter.raw_physical_device(), &mut properties) };
    Some(counts.shader_sm_count).filter(|&count| count > 0)
}

#[cfg(target_vendor = "apple")]
fn multiprocessors(_: &wgpu::Adapter) -> Option<u32> {
    None
}
