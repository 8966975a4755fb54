//! Counts for each block of the grid, cached because reading a huge grid outlasts a frame.

use anyhow::Result;

use super::pipelines::{Pipelines, Stage};
use crate::engine::Frame;
use crate::gpu::{GROUP, Gpu, folded, shader_struct};
use crate::life::GridSize;

/// The overview has about as many blocks as a large screen has pixels, and no more.
const MOST_BLOCKS: u64 = 1 << 24;
/// A frame may always read this many cells.
const LEAST_BUDGET: u64 = 1 << 27;

shader_struct! {
    pub(super) struct Refresh {
        block: u32,
        first_row: u32,
        rows: u32,
    }
}

pub(super) struct Overview {
    pub size: GridSize,
    /// The side of a block, in cells.
    pub block: u32,
    pub counts: wgpu::Buffer,
    /// Rises with every refresh.
    pub edition: u64,
    /// The revision of the cells and the colouring that the sweep under way is for.
    goal: Option<(u64, bool)>,
    next_row: u32,
    stale_rows: u32,
}

impl Overview {
    pub fn block_for(size: GridSize) -> u32 {
        [32, 64].into_iter().find(|&block| size.cells() / u64::from(block * block) <= MOST_BLOCKS).unwrap_or(128)
    }

    pub fn new(gpu: &Gpu, frame: &Frame) -> Result<Self> {
        let size = frame.cells.grid().size;
        let block = Self::block_for(size);
        let blocks = u64::from(frame.cells.layout().columns * (128 / block)) * u64::from(size.height().div_ceil(block));
        anyhow::ensure!(
            4 * blocks <= gpu.limits.max_storage_buffer_binding_size,
            "the grid is too large to draw from this far"
        );
        let counts = gpu.attempt(|| gpu.storage_buffer("overview", 4 * blocks))?;
        Ok(Self { size, block, counts, edition: 0, goal: None, next_row: 0, stale_rows: 0 })
    }

    pub fn is_fresh(&self, frame: &Frame, activity: bool) -> bool {
        self.goal == Some((frame.revision, activity)) && !self.is_sweeping()
    }

    pub fn is_sweeping(&self) -> bool {
        self.stale_rows > 0
    }

    /// Starts a sweep if the cells have changed.
    pub fn invalidate(&mut self, frame: &Frame, activity: bool) {
        if self.goal.replace((frame.revision, activity)) != self.goal {
            self.stale_rows = self.size.height().div_ceil(self.block);
        }
    }

    /// Recounts the next band, which takes under half as long as one submission of steps.
    pub fn sweep(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> Result<()> {
        let (cells, all_rows) = (&frame.cells, self.size.height().div_ceil(self.block));
        let program = pipelines.compute(gpu, Stage::Overview, self.goal.is_some_and(|(_, activity)| activity))?;
        let budget =
            (frame.cells_per_slice * 2 / 5).max(LEAST_BUDGET) / (u64::from(self.size.width()) * u64::from(self.block));
        let mut due = budget.max(1).min(self.stale_rows.into()) as u32;
        while due > 0 {
            let refresh =
                Refresh { block: self.block, first_row: self.next_row, rows: due.min(all_rows - self.next_row) };
            let bound = program
                .bind(gpu, &[cells.uniform(), cells.current(), cells.other(), &gpu.uniform(&refresh), &self.counts]);
            bound.run(encoder, folded(cells.layout().columns * refresh.rows, GROUP));
            self.next_row = (self.next_row + refresh.rows) % all_rows;
            self.stale_rows -= refresh.rows;
            self.edition += 1;
            due -= refresh.rows;
        }
        Ok(())
    }
}
