//! The shape of a pass, chosen from the grid, the rule and the adapter. `docs/performance.md` gives the grounds.

use anyhow::{Result, ensure};

use crate::engine::messages::{Kernel, Skipping};
use crate::engine::texture::cells::Layout;
use crate::gpu::Gpu;
use crate::life::Rule;

/// Overrides; what is `None` is chosen here.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub kernel: Option<Kernel>,
    pub depth: Option<u32>,
    pub strip_rows: Option<u32>,
    pub workgroup: Option<u32>,
    pub skipping: Skipping,
    /// The cells in one submission, which otherwise follow the measured rates.
    pub band_cells: Option<u64>,
}

impl Tuning {
    /// The portable kernel's rim holds this many cells on each side.
    pub const DEEPEST: u32 = 16;
    /// Keeps a shader's loop far below the 65535 iterations at which lavapipe ends it.
    pub const TALLEST_STRIP: u32 = 4096;

    pub(super) fn check(self, gpu: &Gpu) -> Result<()> {
        let name = &gpu.info.name;
        ensure!(
            gpu.has_subgroups() || self.kernel != Some(Kernel::Subgroup),
            "{name} has no subgroups; use --kernel portable"
        );
        if let Some(size) = self.workgroup {
            let most = gpu.limits.max_compute_invocations_per_workgroup.min(gpu.limits.max_compute_workgroup_size_x);
            let unit = if gpu.has_subgroups() { gpu.info.subgroup_max_size } else { 1 };
            ensure!(
                size <= most && size.is_multiple_of(unit),
                "a workgroup on {name} is a multiple of {unit} up to {most}"
            );
        }
        Ok(())
    }

    /// A row of a few texels leaves most of a subgroup idle, and on a CPU idle lanes are not free.
    pub(super) fn prefers_portable(self, gpu: &Gpu, layout: Layout) -> bool {
        self.kernel.is_none() && gpu.is_software() && layout.columns * 2 < gpu.info.subgroup_min_size
    }

    /// The generations in a full pass.
    pub(super) fn depth(self, rule: Rule) -> u32 {
        // A table's logic is so long that more stages would only run out of registers.
        let chosen = if rule.transitions().counts().is_some() { 8 } else { 4 };
        if rule.states() > 2 { 1 } else { self.depth.unwrap_or(chosen) }
    }

    pub(super) fn workgroup(self, gpu: &Gpu) -> u32 {
        let subgroup = if gpu.has_subgroups() { gpu.info.subgroup_max_size } else { 8 };
        self.workgroup.unwrap_or(if gpu.is_software() { subgroup } else { subgroup.max(64) })
    }

    /// Short strips fill the GPU, and tall ones waste fewer rows on the halo.
    pub(super) fn strip_rows(self, gpu: &Gpu, layout: Layout) -> u32 {
        let chosen = if gpu.is_software() {
            (layout.height / 8).clamp(32, 256)
        } else {
            let side = layout.padded_cells().isqrt() as u32;
            // Taller than 512, a band of a huge grid would be too few strips to fill the GPU.
            (side / 256).max((side / 128).min(8)).clamp(2, 512)
        };
        // A dispatch has one row of workgroups for each strip.
        let shortest = layout.height.div_ceil(gpu.limits.max_compute_workgroups_per_dimension);
        self.strip_rows.unwrap_or(chosen.next_multiple_of(2)).max(shortest)
    }
}
