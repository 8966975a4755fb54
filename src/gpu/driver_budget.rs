//! Asks a driver how much memory it offers this process. wgpu has no call for that.

use wgpu::hal::api;

/// What a driver offers and what is used of that, in bytes. The offer falls when other programs want memory.
#[derive(Clone, Copy)]
pub(super) struct DriverBudget {
    pub offered: u64,
    pub used: u64,
}

#[cfg(not(target_vendor = "apple"))]
pub(super) fn driver_budget(adapter: &wgpu::Adapter) -> Option<DriverBudget> {
    #[cfg(windows)]
    // SAFETY: the adapter is only read.
    if let Some(adapter) = unsafe { adapter.as_hal::<api::Dx12>() } {
        let local = windows::Win32::Graphics::Dxgi::DXGI_MEMORY_SEGMENT_GROUP_LOCAL;
        let info = adapter.raw_adapter().query_video_memory_info(local).ok()?;
        return Some(DriverBudget { offered: info.Budget, used: info.CurrentUsage });
    }
    use ash::vk;
    // SAFETY: the adapter is only read.
    let adapter = unsafe { adapter.as_hal::<api::Vulkan>() }?;
    let instance = adapter.shared_instance();
    if instance.instance_api_version() < vk::API_VERSION_1_1 {
        return None;
    }
    let has_budgets = adapter.physical_device_capabilities().supports_extension(ash::ext::memory_budget::NAME);
    let mut budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    let mut properties = vk::PhysicalDeviceMemoryProperties2::default();
    if has_budgets {
        properties = properties.push_next(&mut budgets);
    }
    let device = adapter.raw_physical_device();
    // SAFETY: Vulkan 1.1 has the call, and the device has the extension whose structure it is given.
    unsafe { instance.raw_instance().get_physical_device_memory_properties2(device, &mut properties) };
    let heaps = properties.memory_properties.memory_heaps_as_slice().iter().copied().enumerate();
    let own = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let (index, heap) = own.max_by_key(|(_, heap)| heap.size)?;
    let offered = if has_budgets { budgets.heap_budget[index] } else { heap.size };
    Some(DriverBudget { offered, used: budgets.heap_usage[index] })
}

#[cfg(target_vendor = "apple")]
pub(super) fn driver_budget(adapter: &wgpu::Adapter) -> Option<DriverBudget> {
    use objc2_metal::MTLDevice;
    // SAFETY: the adapter is only read.
    let adapter = unsafe { adapter.as_hal::<api::Metal>() }?;
    let device = adapter.raw_device();
    Some(DriverBudget { offered: device.recommendedMaxWorkingSetSize(), used: device.currentAllocatedSize() as u64 })
}
