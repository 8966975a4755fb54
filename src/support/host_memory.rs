//! How much memory this process can have.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The machine's memory in bytes, unless a container or `ulimit` allows less.
pub(crate) fn host_memory() -> u64 {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = System::new_with_specifics(wanted)
        .map_or(u64::MAX, |system| system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory));
    #[cfg(unix)]
    let machine = {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).fold(machine, u64::min)
    };
    machine
}
