//! Keeps large textures within a budget. A GPU that shares the host's memory pages it out, or fails
//! in silence, long before it reports that it has none.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::support::byte_size;

pub(crate) struct MemoryBudget {
    pub limit: u64,
    reserved: Arc<AtomicU64>,
}

/// Counts against the budget until it is dropped.
pub(crate) struct Reservation {
    bytes: u64,
    reserved: Arc<AtomicU64>,
}

impl MemoryBudget {
    pub fn new(limit: u64) -> Self {
        Self { limit, reserved: Arc::default() }
    }

    pub(super) fn of(info: &wgpu::AdapterInfo) -> Self {
        // Vulkan and Direct3D keep a budget of their own for a card's memory; see `adapter::instance`.
        if info.device_type == wgpu::DeviceType::DiscreteGpu && info.backend != wgpu::Backend::Metal {
            return Self::new(u64::MAX);
        }
        Self::new(total_memory() / 4 * 3)
    }

    pub fn reserved(&self) -> u64 {
        self.reserved.load(Ordering::Relaxed)
    }

    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let before = self.reserved.fetch_add(bytes, Ordering::Relaxed);
        let reservation = Reservation { bytes, reserved: self.reserved.clone() };
        ensure!(
            before + bytes <= self.limit,
            "{} of its memory can be had",
            byte_size(self.limit.saturating_sub(before))
        );
        Ok(reservation)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.reserved.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// The host's, or its container's.
pub(crate) fn total_memory() -> u64 {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let Ok(system) = System::new_with_specifics(wanted) else { return u64::MAX };
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}
