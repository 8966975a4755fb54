//! Decides when to step only the tiles that are awake, and holds their list.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use crate::engine::messages::Skipping;
use crate::engine::texture::cells::{Layout, TEXEL};
use crate::engine::texture::shaders::SPARSE_GROUP;
use crate::gpu::{Gpu, Readback, shader_struct};

/// One row of workgroups must reach every tile.
const MAX_TILES: u32 = SPARSE_GROUP * 65535;
/// A tile costs about this many times what its cells cost in a dense pass.
pub(super) const TILE_COST: u64 = 3;
/// A survey that finds too much awake costs about 12 generations, so this keeps the loss near 1%.
const SURVEY_INTERVAL: u64 = 1200;
/// Each loss doubles the wait for the next survey, up to so many times.
const MAX_LOSSES: u32 = 8;
const DENSE_TRIAL_STEPS: u32 = 6;
/// Keeps the timing of dense stepping to about 2% of the time.
const SKIPPING_PER_TRIAL: u32 = 50;
/// The pass numbers in the list must not wrap.
const MAX_PASSES: u64 = 1 << 31;

shader_struct! {
    pub(crate) struct ListHeader {
        pass_number: u32,
        awake: u32,
        band_tiles: u32,
        woken: u32,
    }
}

/// The buffers of `shaders/step/work_list.wgsl`, for one size of grid.
#[derive(Clone)]
pub(super) struct Tiles {
    pub rows: u32,
    pub count: u32,
    pub work: wgpu::Buffer,
    pub woken_by: wgpu::Buffer,
    pub dispatch: wgpu::Buffer,
}

impl Tiles {
    pub const HEADER_BYTES: u64 = size_of::<ListHeader>() as u64;

    /// Waking counts on four tiles each way, and a smaller grid has nothing to gain.
    pub fn suit(layout: Layout) -> bool {
        layout.columns >= 4 && layout.height.div_ceil(Self::rows(layout)) >= 4
    }

    fn rows(layout: Layout) -> u32 {
        layout.height.div_ceil(MAX_TILES / layout.columns).next_power_of_two().max(32)
    }

    pub fn new(gpu: &Gpu, layout: Layout) -> Result<Self> {
        let rows = Self::rows(layout);
        let count = layout.columns * layout.height.div_ceil(rows);
        let list_bytes = 4 * u64::from(count);
        gpu.attempt(|| Self {
            rows,
            count,
            work: gpu.storage_buffer("work list", Self::HEADER_BYTES + 2 * list_bytes),
            woken_by: gpu.storage_buffer("woken by", list_bytes),
            dispatch: gpu.buffer("sparse dispatch", 12, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT),
        })
    }

    pub fn cells_each(&self) -> u64 {
        u64::from(TEXEL * self.rows)
    }
}

/// What is known about which tiles have settled. A sleeping tile has the same cells in both textures.
#[derive(Default)]
pub(crate) struct TileActivity {
    /// The latest count of the tiles that are awake, while the list on the GPU is valid.
    awake: Option<u32>,
    tiles: u32,
    /// The list's header after each batch that has not been heard from, oldest first.
    coming: VecDeque<Readback>,
    /// The sparse passes since the survey.
    passes: u64,
    generations_to_survey: u64,
    /// How often in a row skipping has been measured as the slower way.
    losses: u32,
    /// Steps that are to be dense only so that they can be timed.
    dense_steps_owed: u32,
    /// The time spent on sparse passes since dense stepping was last tried.
    time_since_dense_trial: Duration,
}

impl TileActivity {
    /// How many tiles are awake. `None` means that the next sparse pass is a survey.
    pub fn awake(&self) -> Option<u32> {
        self.awake
    }

    /// The number that the list on the GPU gives to the latest pass.
    pub fn latest_pass(&self) -> Option<u32> {
        (self.passes > 0).then_some(self.passes as u32)
    }

    pub fn awake_share(&self) -> Option<f64> {
        self.awake.map(|awake| f64::from(awake) / f64::from(self.tiles))
    }

    pub fn favours_sparse(&self, skipping: Skipping) -> bool {
        match skipping {
            Skipping::Automatic => self.generations_to_survey == 0 && self.dense_steps_owed == 0,
            Skipping::Never => false,
            #[cfg(test)]
            Skipping::Always => true,
        }
    }

    pub fn forget(&mut self) {
        self.awake = None;
        self.coming.clear();
        self.passes = 0;
    }

    pub fn expect_sparse(&mut self, is_expected: bool) {
        self.generations_to_survey = if is_expected { 0 } else { SURVEY_INTERVAL };
    }

    pub fn note_time(&mut self, time: Duration) {
        if self.passes > 0 {
            self.time_since_dense_trial += time;
        }
    }

    /// Takes both speeds, in generations a second, and leaves skipping if that is the slower. On a large
    /// GPU it can be, even with most tiles asleep, because a short list is bound by latency.
    pub fn compare(&mut self, sparse: Option<f64>, dense: Option<f64>, cost_of_timing_dense: Duration) {
        match (sparse, dense) {
            (Some(sparse), Some(dense)) if sparse < dense => {
                self.losses = (self.losses + 1).min(MAX_LOSSES);
                self.leave_for(SURVEY_INTERVAL << self.losses);
            }
            (Some(_), Some(_)) => self.losses = 0,
            (Some(_), None) if self.time_since_dense_trial > cost_of_timing_dense * SKIPPING_PER_TRIAL => {
                self.time_since_dense_trial = Duration::ZERO;
                self.forget();
                self.dense_steps_owed = DENSE_TRIAL_STEPS;
            }
            _ => {}
        }
    }

    fn leave_for(&mut self, generations: u64) {
        self.forget();
        self.generations_to_survey = generations;
    }

    pub fn note_dense(&mut self, generations: u64) {
        self.forget();
        self.dense_steps_owed = self.dense_steps_owed.saturating_sub(1);
        self.generations_to_survey = self.generations_to_survey.saturating_sub(generations);
    }

    pub fn note_sparse(&mut self, passes: u64, tiles: u32, header: Readback) {
        self.passes += passes;
        self.tiles = tiles;
        self.coming.push_back(header);
        if self.passes >= MAX_PASSES {
            self.forget();
        }
    }

    /// Takes in the counts that have arrived. Only a survey's is waited for, since nothing can be
    /// planned without it; the others size a batch well enough when they are one batch old.
    pub fn collect(&mut self) -> Result<()> {
        while let Some(mut readback) = self.coming.pop_front() {
            let header: Vec<ListHeader> = match readback.poll()? {
                Some(header) => header,
                None if self.awake.is_none() => readback.wait()?,
                None => {
                    self.coming.push_front(readback);
                    break;
                }
            };
            self.awake = Some(header[0].woken);
            self.expect_sparse(u64::from(header[0].woken) * TILE_COST < self.tiles.into());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipping_gives_way_to_dense_stepping_that_is_measured_as_faster() {
        let mut activity = TileActivity { passes: 1, ..TileActivity::default() };
        let second = Duration::from_secs(1);
        let dense_generations = |activity: &mut TileActivity| {
            (0..)
                .take_while(|_| {
                    (!activity.favours_sparse(Skipping::Automatic)).then(|| activity.note_dense(1)).is_some()
                })
                .count()
        };
        for (seconds, owed) in [(49, 0), (2, 6)] {
            activity.note_time(second * seconds);
            activity.compare(Some(5.0), None, second);
            assert_eq!(dense_generations(&mut activity), owed);
        }
        for (dense, wait) in [(4.0, 0), (6.0, 2400), (6.0, 4800), (4.0, 0), (6.0, 2400)] {
            activity.compare(Some(5.0), Some(dense), second);
            assert_eq!(dense_generations(&mut activity), wait);
        }
    }
}
