//! Sends the engine's work to the GPU, in bands that each take one slice of time.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::cells::TEXEL;
use super::shaders::{BLOCK_ROWS, Shader};
use crate::gpu::{Gpu, Pacer, Program, Readbacks, Receipts, Submission};
use crate::support::Watch;

/// The most texels that go to or from the host at once, which is 4 MiB.
pub(super) const TRANSFER_TEXELS: u32 = 1 << 18;
/// Shaders number their invocations in 32 bits.
const MAX_BAND_CELLS: u64 = 1 << 37;
/// A GPU runs at least so many side by side, so a dispatch of fewer takes no less time.
const FEWEST_INVOCATIONS: u64 = 1 << 14;

/// Work whose cost is proportional to the cells that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Work {
    Shader(Shader),
    /// A fill that needs no random numbers.
    Clear,
    Transfer,
    /// A dense pass, with its depth, or with 0 for the workgroup kernel.
    Dense(u32),
    Sparse,
    Larger,
}

pub(super) struct Dispatcher {
    pub gpu: Arc<Gpu>,
    pub pacer: Pacer<Work>,
    pub readbacks: Readbacks,
    pub receipts: Receipts,
    /// A fixed size of band, which tests use in place of the pacer's budget.
    band_cells: Option<u64>,
    /// The pipelines that have been needed so far.
    programs: HashMap<Shader, Program>,
}

impl Dispatcher {
    pub fn new(gpu: Arc<Gpu>, band_cells: Option<u64>) -> Result<Self> {
        let cautious_rate = if gpu.is_software() { 2e9 } else { 2e10 };
        let pacer = Pacer::new(gpu.clone(), Duration::from_millis(30), cautious_rate);
        Ok(Self {
            receipts: Receipts::new(&gpu)?,
            readbacks: Readbacks::new(gpu.clone()),
            gpu,
            pacer,
            band_cells,
            programs: HashMap::new(),
        })
    }

    /// A frame waits for up to two slices. Software draws so slowly that short slices would starve the stepping.
    pub fn share_with_frames(&mut self) {
        self.pacer.slice = Duration::from_micros(if self.gpu.is_software() { 40_000 } else { 2500 });
    }

    /// How many cells one submission should take on.
    pub fn budget(&self, work: Work) -> u64 {
        self.band_cells.unwrap_or_else(|| self.pacer.budget(work))
    }

    /// The budget for work that is cut into bands, where the whole has this `cost` and so many invocations. If smaller
    /// bands are no quicker, they are kept large enough to fill a GPU.
    pub fn budget_within(&self, work: Work, cost: u64, invocations: u64) -> u64 {
        let is_floored = self.pacer.is_too_slow_to_slice(work) && !self.gpu.is_software() && self.band_cells.is_none();
        let least = if is_floored { cost.div_ceil((invocations / FEWEST_INVOCATIONS).max(1)) } else { 0 };
        self.budget(work).max(least)
    }

    /// The budget for work on so many cells that gives each invocation a texel, or a block of them.
    pub fn budget_for_cells(&self, work: Work, cells: u64) -> u64 {
        let rows_each = if matches!(work, Work::Shader(Shader::Count | Shader::Activity)) { BLOCK_ROWS } else { 1 };
        self.budget_within(work, cells, cells / u64::from(TEXEL * rows_each))
    }

    /// The side of a census's tile, which is one submission.
    pub fn census_tile_side(&self) -> u32 {
        self.band_cells
            .map_or(if self.gpu.is_software() { 2048 } else { 4096 }, |cells| cells.isqrt().clamp(64, 4096) as u32)
    }

    pub fn program(&mut self, shader: Shader) -> Result<Program> {
        if !self.programs.contains_key(&shader) {
            self.programs.insert(shader, shader.source()?.compute(&self.gpu)?);
        }
        Ok(self.programs[&shader].clone())
    }

    /// Like [`Dispatcher::copy_in_bands`], with one compute pass for each.
    pub fn in_bands(
        &mut self,
        work: Work,
        count: u32,
        cells_each: u64,
        watch: Watch,
        mut encode: impl FnMut(&Gpu, &mut wgpu::ComputePass, Range<u32>),
    ) -> Result<()> {
        self.copy_in_bands(work, count, cells_each, watch, |dispatcher, encoder, band| {
            dispatcher.receipts.pass(encoder, &format!("{work:?}"), |pass| encode(&dispatcher.gpu, pass, band));
        })
    }

    /// Splits `count` rows, blocks or layers of `cells_each` into submissions.
    pub fn copy_in_bands(
        &mut self,
        work: Work,
        count: u32,
        cells_each: u64,
        watch: Watch,
        mut encode: impl FnMut(&Self, &mut wgpu::CommandEncoder, Range<u32>),
    ) -> Result<()> {
        let mut done = 0;
        while done < count {
            watch(f64::from(done) / f64::from(count))?;
            let budget = self.budget_for_cells(work, u64::from(count) * cells_each).min(MAX_BAND_CELLS);
            let size = (budget / cells_each).clamp(1, (count - done).into()) as u32;
            let mut encoder = self.gpu.encoder("band");
            encode(self, &mut encoder, done..done + size);
            self.pacer.submit(Submission { encoder, work, units: u64::from(size) * cells_each, progress: 0.0 })?;
            done += size;
        }
        Ok(())
    }

    /// Copies a buffer to the host, after all that is submitted.
    pub fn download<T: bytemuck::Pod>(&mut self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let mut encoder = self.gpu.encoder("download");
        let readback = self.readbacks.buffer(&mut encoder, buffer, buffer.size())?;
        self.finish_with(encoder)?;
        readback.wait()
    }

    /// Waits for all that is submitted, and makes sure that it ran.
    pub fn finish_with(&mut self, mut encoder: wgpu::CommandEncoder) -> Result<()> {
        let audit = self.receipts.audit(&self.readbacks, &mut encoder)?;
        self.pacer.submit(Submission { encoder, work: Work::Transfer, units: 0, progress: 0.0 })?;
        self.pacer.wait_for_all()?;
        audit.check(&self.gpu)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::own_gpu;
    use crate::gpu::{Hardware, Make};

    #[test]
    fn however_slow_a_kernel_is_its_bands_fill_a_card() {
        let mut gpu = own_gpu();
        Arc::get_mut(&mut gpu).unwrap().hardware = Hardware::typical(Make::Amd);
        let mut dispatcher = Dispatcher::new(gpu.clone(), None).unwrap();
        let cost = 1 << 50;
        let bands = 64;
        let budget = |dispatcher: &Dispatcher| dispatcher.budget_within(Work::Larger, cost, bands * FEWEST_INVOCATIONS);
        assert!(budget(&dispatcher) < cost / bands);
        // No submission fits this slice.
        dispatcher.pacer.slice = Duration::from_nanos(1);
        for _ in 0..500 {
            let encoder = gpu.encoder("test");
            let units = budget(&dispatcher);
            dispatcher.pacer.submit(Submission { encoder, work: Work::Larger, units, progress: 0.0 }).unwrap();
        }
        assert_eq!(budget(&dispatcher), cost / bands);
    }
}
