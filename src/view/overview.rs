//! Counts for the blocks of the grid at several scales, cached because reading a huge grid outlasts a frame.

use std::ops::Range;

use anyhow::Result;

use super::pipelines::{Features, Pipelines, Stage};
use crate::engine::{ChangeBindings, Frame, TextureFrame, WakeLog};
use crate::gpu::{GROUP, Gpu, folded, shader_struct};
use crate::life::GridSize;

/// The overview has about as many blocks as a large screen has pixels, and no more.
const MAX_BLOCKS: u64 = 1 << 24;
/// A frame may always read this many cells.
const MIN_BUDGET: u64 = 1 << 27;

shader_struct! {
    pub(super) struct Refresh {
        block: u32,
        first_row: u32,
        rows: u32,
    }
}

shader_struct! {
    pub(super) struct Coarsening {
        source_size: [u32; 2],
        source_start: u32,
        source_is_finest: u32,
        start: u32,
        width: u32,
        first_row: u32,
        rows: u32,
    }
}

/// One scale of the overview.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The side of a block, in cells.
    pub block: u32,
    /// Its width and height, in blocks.
    pub size: [u32; 2],
    /// Its first block in its buffer. The finest has one buffer, and the others share a second.
    pub start: u32,
}

impl Level {
    /// The levels of a grid, from the finest. Each has blocks of four times the side of the last.
    pub fn all(grid: GridSize) -> [Self; 4] {
        let block =
            [32, 64].into_iter().find(|&block| grid.cells() / u64::from(block * block) <= MAX_BLOCKS).unwrap_or(128);
        let size = [grid.width().div_ceil(128) * (128 / block), grid.height().div_ceil(block)];
        let mut levels = [Self { block, size, start: 0 }; 4];
        let mut start = 0;
        for (level, scale) in levels[1..].iter_mut().zip([4, 16, 64]) {
            *level = Self { block: block * scale, size: size.map(|side| side.div_ceil(scale)), start };
            start = level.end() as u32;
        }
        levels
    }

    fn end(self) -> u64 {
        u64::from(self.start) + u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

pub(super) struct Overview {
    pub size: GridSize,
    levels: [Level; 4],
    pub counts: wgpu::Buffer,
    pub coarse: wgpu::Buffer,
    /// Rises with every refresh.
    pub edition: u64,
    /// The revision of the cells and the way of counting that the sweep under way is for.
    goal: Option<(u64, Features)>,
    next_row: u32,
    stale_rows: u32,
    /// Every block has been right at some time since this.
    all_right_since: Option<WakeLog>,
    /// The wake log from when the sweep was last at the top row.
    round_began: Option<WakeLog>,
}

impl Overview {
    pub fn new(gpu: &Gpu, frame: &TextureFrame) -> Result<Self> {
        let size = frame.cells.grid().size;
        let levels = Level::all(size);
        let blocks = levels[0].end();
        anyhow::ensure!(
            4 * blocks <= gpu.limits.max_storage_buffer_binding_size,
            "the grid is too large to draw from this far"
        );
        let counts = gpu.attempt(|| gpu.storage_buffer("overview", 4 * blocks))?;
        let coarse = gpu.attempt(|| gpu.storage_buffer("coarse overview", 8 * levels[3].end()))?;
        Ok(Self {
            size,
            levels,
            counts,
            coarse,
            all_right_since: None,
            round_began: None,
            edition: 0,
            goal: None,
            next_row: 0,
            stale_rows: 0,
        })
    }

    pub fn is_fresh(&self, frame: &Frame, features: Features) -> bool {
        self.goal == Some((frame.revision, features)) && !self.is_sweeping()
    }

    pub fn is_sweeping(&self) -> bool {
        self.stale_rows > 0
    }

    /// Starts a sweep if the cells have changed.
    pub fn invalidate(&mut self, frame: &Frame, features: Features) {
        if self.goal.is_some_and(|(_, earlier)| earlier != features) {
            self.all_right_since = None;
            self.round_began = None;
        }
        if self.goal.replace((frame.revision, features)) != self.goal {
            self.stale_rows = self.levels[0].size[1];
        }
    }

    /// Recounts the next band, which takes under half as long as one submission of steps.
    pub fn sweep(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        frame: &TextureFrame,
        rule_look: &wgpu::Buffer,
    ) -> Result<()> {
        let cells = &frame.cells;
        let Level { block, size: [_, all_rows], .. } = self.levels[0];
        if !self.is_sweeping() {
            return Ok(());
        }
        let changes = ChangeBindings::between(gpu, self.all_right_since.as_ref(), frame.wake_log.as_ref());
        // More tiles have changed since the last round than are awake now, and even one that is passed over costs a load.
        let gain = changes.awake_share.map_or(1.0, |share| (0.25 / share).clamp(1.0, 16.0)) as u64;
        let budget =
            gain * (frame.cells_per_slice * 2 / 5).max(MIN_BUDGET) / (u64::from(self.size.width()) * u64::from(block));
        let mut due = budget.max(1).min(self.stale_rows.into()) as u32;
        while due > 0 {
            let refresh = Refresh { block, first_row: self.next_row, rows: due.min(all_rows - self.next_row) };
            let program =
                pipelines.compute(gpu, Stage::Overview, self.goal.map_or(Features::NONE, |(_, features)| features))?;
            let bound = program.bind(
                gpu,
                &[
                    cells.uniform(),
                    cells.current(),
                    cells.other(),
                    &gpu.uniform(&refresh),
                    &self.counts,
                    &changes.woken_by,
                    &changes.uniform,
                    rule_look,
                ],
            );
            bound.run(encoder, folded(cells.layout().columns * refresh.rows, GROUP));
            self.coarsen(gpu, pipelines, encoder, frame, self.next_row..self.next_row + refresh.rows)?;
            if self.next_row == 0 {
                self.round_began = frame.wake_log.clone();
            }
            self.next_row = (self.next_row + refresh.rows) % all_rows;
            if self.next_row == 0 {
                self.all_right_since = self.round_began.take();
            }
            self.stale_rows -= refresh.rows;
            self.edition += 1;
            due -= refresh.rows;
        }
        Ok(())
    }

    /// Carries some rows of the finest level up through the others.
    fn coarsen(
        &self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        frame: &TextureFrame,
        mut rows: Range<u32>,
    ) -> Result<()> {
        let features = self.goal.map_or(Features::NONE, |(_, features)| features.for_coarsening());
        let program = pipelines.compute(gpu, Stage::Coarsen, features)?;
        let cells = &frame.cells;
        for (source, level) in self.levels.iter().zip(&self.levels[1..]) {
            rows = rows.start / 4..rows.end.div_ceil(4);
            let coarsening = Coarsening {
                source_size: source.size,
                source_start: source.start,
                source_is_finest: (source.block == self.levels[0].block).into(),
                start: level.start,
                width: level.size[0],
                first_row: rows.start,
                rows: rows.len() as u32,
            };
            let bound = program
                .bind(gpu, &[cells.uniform(), cells.current(), &gpu.uniform(&coarsening), &self.counts, &self.coarse]);
            bound.run(encoder, folded(coarsening.width * coarsening.rows, GROUP));
        }
        Ok(())
    }
}
