//! What a measurement was made with.

use std::fmt;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub version: String,
    pub adapter: String,
    pub backend: String,
    pub driver: String,
    pub cpu: String,
}

impl Machine {
    pub fn cpu() -> String {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system
            .as_ref()
            .ok()
            .and_then(|system| system.cpus().first())
            .map_or("an unknown CPU", |cpu| cpu.brand().trim());
        format!("{brand}, {} threads", std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn of(info: &wgpu::AdapterInfo) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            adapter: info.name.clone(),
            backend: info.backend.to_str().to_owned(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            cpu: Self::cpu(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { version, adapter, backend, driver, cpu } = self;
        write!(f, "torus-life {version} on {adapter} ({backend}, {driver}) and {cpu}")
    }
}
