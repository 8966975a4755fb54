//! Keeps large textures within a budget. A GPU pages its memory out, or fails in silence, long before it reports that
//! it has none. Nothing else is checked: a frame's small buffers must never be refused because the budget has fallen.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::driver_budget::{DriverBudget, driver_budget};
use crate::support::{byte_size, host_memory};

/// So many bytes are granted whatever the driver offers, since the kernels are checked on small grids of their own.
const ALWAYS_GRANTED: u64 = 2 << 20;

pub(crate) struct MemoryBudget {
    /// The limit for a GPU that shares the host's memory.
    host_limit: u64,
    /// The adapter, if its driver's budget can be trusted.
    adapter: Option<wgpu::Adapter>,
    reserved: Arc<AtomicU64>,
}

/// Counts against the budget until it is dropped.
pub(crate) struct Reservation {
    bytes: u64,
    reserved: Arc<AtomicU64>,
}

impl MemoryBudget {
    pub fn new(host_limit: u64) -> Self {
        Self { host_limit, adapter: None, reserved: Arc::default() }
    }

    pub(super) fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let is_a_card = info.device_type == wgpu::DeviceType::DiscreteGpu;
        // Other integrated GPUs report only the little that is set aside for them, and can use far more.
        let adapter = (is_a_card || info.backend == wgpu::Backend::Metal).then(|| adapter.clone());
        Self { adapter, ..Self::new(if is_a_card { u64::MAX } else { host_memory() / 4 * 3 }) }
    }

    pub fn reserved(&self) -> u64 {
        self.reserved.load(Ordering::Relaxed)
    }

    /// What can still be reserved.
    pub fn free(&self) -> u64 {
        let left = |DriverBudget { offered, used }| (offered / 10 * 9).saturating_sub(used.max(self.reserved()));
        let by_driver = self.adapter.as_ref().and_then(driver_budget).map_or(u64::MAX, left);
        self.host_limit.saturating_sub(self.reserved()).min(by_driver.max(ALWAYS_GRANTED))
    }

    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let free = self.free();
        ensure!(bytes <= free, "{} of its memory can be had", byte_size(free));
        self.reserved.fetch_add(bytes, Ordering::Relaxed);
        Ok(Reservation { bytes, reserved: self.reserved.clone() })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.reserved.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}
