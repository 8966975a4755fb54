//! Sizes, binds and encodes the passes of one step.

use std::ops::Range;

use anyhow::Result;

use super::sparse::Tiles;
use super::variant::{Band, Lanes, Variant};
use crate::engine::texture::cells::{CellTextures, Layout};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::shaders::Shader;
use crate::gpu::{Bound, GROUP, Gpu, Program, Resource, Submission, compute_pass, folded, shader_struct};
use crate::support::Watch;

/// A row of the seam is about as much work as stepping this many cells.
const SEAM_ROW_CELLS: u64 = 1024;

shader_struct! {
    pub(crate) struct SeamRows {
        first: u32,
        count: u32,
    }
}

/// Some passes of one kind that go out together, or one pass that goes out in bands.
pub(super) struct Batch {
    pub variant: Variant,
    pub passes: u64,
    pub bands: u32,
    pub strip_rows: u32,
    pub pass_cost: u64,
    /// The list of a sparse pass, and whether it is to be made afresh from every tile.
    pub tiles: Option<Tiles>,
    pub is_survey: bool,
}

/// The dispatches of a pass in one direction: from the current texture to the other, or back.
struct PassBindings {
    seam: Option<Bound>,
    swap_lists: Option<Bound>,
    step: Bound,
}

impl Batch {
    /// As many passes, or as many bands, as make a submission take one slice of time.
    pub fn new(dispatcher: &Dispatcher, variant: Variant, strip_rows: u32, pass_cost: u64, most_passes: u64) -> Self {
        let budget = dispatcher.budget(work_of(variant));
        // One pipeline serves a whole batch, so the parity must be the same for each of its passes.
        let most_passes = if variant.rule.strobes() && variant.depth % 2 == 1 { 1 } else { most_passes };
        let passes = (budget / pass_cost).clamp(1, most_passes);
        let bands = ((pass_cost + budget / 2) / budget).clamp(1, 1 << 16) as u32;
        Self { variant, passes, bands, strip_rows, pass_cost, tiles: None, is_survey: false }
    }

    /// Until the last submission, which the caller makes, the current texture is untouched.
    pub fn submit_all_but_last(
        &self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        step: &Program,
        watch: Watch,
    ) -> Result<Submission<Work>> {
        let (gpu, layout) = (dispatcher.gpu.clone(), cells.layout());
        let uniform = gpu.uniform(&Band::default());
        let directions =
            [self.bind(dispatcher, cells, step, &uniform)?, self.bind(dispatcher, &cells.swapped(), step, &uniform)?];
        let strips = layout.height.div_ceil(self.strip_rows);
        let bands = self.bands.min(strips);
        let first_strip = |number: u32| (u64::from(strips) * u64::from(number) / u64::from(bands)) as u32;

        // On a very narrow grid the seam costs more than the pass, so it goes out in bands too.
        if self.bands > 1 && layout.seam_bytes().is_some() {
            let seam = dispatcher.program(Shader::Seam)?;
            dispatcher.in_bands(
                Work::Shader(Shader::Seam),
                layout.height,
                SEAM_ROW_CELLS,
                &|_| watch(0.0),
                |gpu, encoder, rows| {
                    bind_seam(gpu, &seam, cells, rows.clone()).run(encoder, folded(rows.len() as u32, GROUP));
                },
            )?;
        }
        let prepare = |number: u32| -> Result<Submission<Work>> {
            watch(f64::from(number) / f64::from(bands))?;
            let first = if self.tiles.is_some() { number } else { first_strip(number) };
            let band = Band {
                first,
                count: first_strip(number + 1) - first_strip(number),
                strip_rows: self.strip_rows,
                bands,
            };
            gpu.queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&band));
            let units = self.pass_cost * self.passes / u64::from(bands);
            Ok(Submission { encoder: self.encode(&gpu, layout, &directions, band), work: work_of(self.variant), units })
        };
        for number in 0..bands - 1 {
            dispatcher.pacer.submit(prepare(number)?)?;
        }
        prepare(bands - 1)
    }

    fn bind(
        &self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        step: &Program,
        band: &wgpu::Buffer,
    ) -> Result<PassBindings> {
        let (gpu, grid, current) = (&dispatcher.gpu.clone(), cells.uniform(), cells.current());
        let mut resources: Vec<&dyn Resource> = vec![grid, current, band, cells.other(), cells.seam()];
        let (mut seam, mut swap_lists) = (None, None);
        if self.bands == 1 && cells.layout().seam_bytes().is_some() {
            seam = Some(bind_seam(gpu, &dispatcher.program(Shader::Seam)?, cells, 0..cells.layout().height));
        }
        if let Some(tiles) = &self.tiles {
            resources.extend([&tiles.work as &dyn Resource, &tiles.woken_by]);
            swap_lists = Some(
                dispatcher.program(Shader::SwapLists)?.bind(gpu, &[grid, current, band, &tiles.work, &tiles.dispatch]),
            );
        }
        Ok(PassBindings { seam, swap_lists, step: step.bind(gpu, &resources) })
    }

    fn encode(&self, gpu: &Gpu, layout: Layout, directions: &[PassBindings; 2], band: Band) -> wgpu::CommandEncoder {
        let (mut encoder, is_first_band, group) = (gpu.encoder("step"), band.first == 0, self.variant.group);
        if let Some(tiles) = &self.tiles
            && self.is_survey
            && is_first_band
        {
            encoder.clear_buffer(&tiles.work, 0, Some(Tiles::HEADER_BYTES));
            encoder.clear_buffer(&tiles.woken_by, 0, None);
        }

        let mut pass = compute_pass(&mut encoder, "step");
        for direction in directions.iter().cycle().take(self.passes as usize) {
            if let Some(seam) = &direction.seam {
                seam.dispatch(&mut pass, folded(layout.height, GROUP));
            }
            if is_first_band && let Some(swap_lists) = &direction.swap_lists {
                swap_lists.dispatch(&mut pass, [1, 1]);
            }
            if let Some(tiles) = &self.tiles {
                direction.step.set(&mut pass);
                pass.dispatch_workgroups_indirect(&tiles.dispatch, 0);
            } else if self.variant.lanes == Lanes::Subgroup {
                // Each subgroup spends one lane on its halo.
                let columns_per_group = group - group / gpu.info.subgroup_min_size;
                direction.step.dispatch(&mut pass, [layout.columns.div_ceil(columns_per_group), band.count]);
            } else {
                direction.step.dispatch(&mut pass, folded(layout.columns * band.count, group));
            }
        }
        drop(pass);
        encoder
    }
}

fn work_of(variant: Variant) -> Work {
    if variant.lanes == Lanes::Sparse { Work::Sparse } else { Work::Dense(variant.depth) }
}

fn bind_seam(gpu: &Gpu, seam: &Program, cells: &CellTextures, rows: Range<u32>) -> Bound {
    let rows = gpu.uniform(&SeamRows { first: rows.start, count: rows.len() as u32 });
    seam.bind(gpu, &[cells.uniform(), cells.current(), &rows, cells.seam()])
}
