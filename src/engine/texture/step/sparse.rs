//! Decides when to step only the tiles that are awake, and holds their list.

use anyhow::Result;

use super::Skipping;
use crate::engine::texture::cells::{Layout, TEXEL};
use crate::gpu::Gpu;
use crate::life::Rule;

pub(crate) const GROUP: u32 = 32;
/// One row of workgroups must reach every tile.
const MOST_TILES: u32 = GROUP * 65535;
/// A tile costs about this many times what its cells cost in a dense pass.
pub(super) const TILE_COST: u64 = 3;
/// A survey that finds too much awake costs about 12 generations, so this keeps the loss near 1%.
const SURVEY_INTERVAL: u64 = 1200;
/// The pass numbers in the list must not wrap.
const MOST_PASSES: u64 = 1 << 31;

/// Six generations bring back still lifes and periods 2, 3 and 6.
pub(super) fn depth(rule: Rule, dense_depth: u32) -> u32 {
    if rule.states() == 2 && dense_depth > 2 { 6 } else { dense_depth }
}

/// The buffers of `shaders/step/work_list.wgsl`, for one size of grid.
#[derive(Clone)]
pub(super) struct Tiles {
    pub layout: Layout,
    pub rows: u32,
    pub count: u32,
    pub work: wgpu::Buffer,
    pub woken_by: wgpu::Buffer,
    pub dispatch: wgpu::Buffer,
}

impl Tiles {
    pub const HEADER_BYTES: u64 = 16;

    /// Waking counts on four tiles each way, and a smaller grid has nothing to gain.
    pub fn suit(layout: Layout) -> bool {
        layout.columns >= 4 && layout.height.div_ceil(Self::rows(layout)) >= 4
    }

    fn rows(layout: Layout) -> u32 {
        layout.height.div_ceil(MOST_TILES / layout.columns).next_power_of_two().max(32)
    }

    pub fn new(gpu: &Gpu, layout: Layout) -> Result<Self> {
        let rows = Self::rows(layout);
        let count = layout.columns * layout.height.div_ceil(rows);
        let list_bytes = 4 * u64::from(count);
        gpu.attempt(|| Self {
            layout,
            rows,
            count,
            work: gpu.storage_buffer(Self::HEADER_BYTES + 2 * list_bytes),
            woken_by: gpu.storage_buffer(list_bytes),
            dispatch: gpu.buffer(12, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT),
        })
    }

    pub fn cells_each(&self) -> u64 {
        u64::from(TEXEL * self.rows)
    }
}

/// What is known about which tiles have settled.
#[derive(Default)]
pub(super) struct TileActivity {
    /// The tiles that the next sparse pass would step, while the list on the GPU is valid.
    awake: Option<u32>,
    passes: u64,
    generations_to_survey: u64,
}

impl TileActivity {
    /// `None` means that the next sparse pass is a survey.
    pub fn awake(&self) -> Option<u32> {
        self.awake
    }

    pub fn favours_sparse(&self, skipping: Skipping) -> bool {
        match skipping {
            Skipping::Automatic => self.generations_to_survey == 0,
            Skipping::Never => false,
            #[cfg(test)]
            Skipping::Always => true,
        }
    }

    pub fn forget(&mut self) {
        self.awake = None;
    }

    pub fn expect_sparse(&mut self, is_expected: bool) {
        self.generations_to_survey = if is_expected { 0 } else { SURVEY_INTERVAL };
    }

    pub fn note_dense(&mut self, generations: u64) {
        self.forget();
        self.generations_to_survey = self.generations_to_survey.saturating_sub(generations);
    }

    pub fn note_sparse(&mut self, passes: u64, awake: u32, tiles: u32) {
        self.passes = passes + if self.awake.is_some() { self.passes } else { 0 };
        self.awake = (self.passes < MOST_PASSES).then_some(awake);
        self.expect_sparse(u64::from(awake) * TILE_COST < tiles.into());
    }
}
