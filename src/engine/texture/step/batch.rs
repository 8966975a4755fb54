//! Binds, encodes and submits the passes that were planned.

use anyhow::Result;

use super::sparse::{self, GROUP, Tiles};
use super::variant::{self, Band, Lanes, Variant};
use crate::engine::texture::TextureEngine;
use crate::engine::texture::cells::CellTextures;
use crate::engine::texture::pacer::Work;
use crate::gpu::{Bound, Resource, folded};
use crate::support::Watch;

/// Some passes of one kind that go out together, or one pass that goes out in bands.
pub(super) struct Batch {
    pub variant: Variant,
    pub passes: u64,
    pub bands: u32,
    pub work: Work,
    pub pass_cost: u64,
}

impl Batch {
    pub fn generations(&self) -> u64 {
        self.passes * u64::from(self.variant.depth)
    }
}

/// All that is bound for the passes of a batch.
struct Passes {
    /// From the current texture to the other, and back.
    directions: [PassBindings; 2],
    band: wgpu::Buffer,
    strip_rows: u32,
    tiles: Option<Tiles>,
}

struct PassBindings {
    seam: Option<Bound>,
    swap_lists: Option<Bound>,
    step: Bound,
}

impl TextureEngine {
    /// Unless it `advances`, the result stays in the other texture.
    pub(super) fn run(&mut self, batch: &Batch, advances: bool, watch: Watch) -> Result<()> {
        let passes = self.passes(batch)?;
        let awake_before = self.stepper.activity.awake();
        let outcome = self.submit(batch, &passes, advances, watch);
        if outcome.is_err() {
            self.stepper.forget();
            return outcome;
        }
        self.stepper.previous_is_valid =
            batch.variant.depth.is_multiple_of(2) || self.stepper.tuning.depth(self.rule) == 1;

        if let Some(tiles) = &passes.tiles {
            let header: Vec<u32> = self.pacer.download(&tiles.work, Tiles::HEADER_BYTES)?;
            self.stepper.activity.note_sparse(batch.passes, header[3], tiles.count);
            // Even an empty pass costs its launch.
            let share = f64::from(awake_before.unwrap_or(tiles.count)) / f64::from(tiles.count);
            self.stepper.effort += batch.generations() as f64 * (share * sparse::TILE_COST as f64).max(0.02);
        } else {
            let generations = if advances { batch.generations() } else { 0 };
            self.stepper.activity.note_dense(generations);
            self.stepper.effort += generations as f64;
        }
        Ok(())
    }

    fn submit(&mut self, batch: &Batch, passes: &Passes, advances: bool, watch: Watch) -> Result<()> {
        let strips = self.cells.layout().height.div_ceil(passes.strip_rows);
        let bands = batch.bands.min(strips);
        let cost = batch.pass_cost * batch.passes / u64::from(bands);
        for number in 0..bands {
            watch(f64::from(number) / f64::from(bands))?;
            let strip = |number: u32| (u64::from(strips) * u64::from(number) / u64::from(bands)) as u32;
            let first = if passes.tiles.is_some() { number } else { strip(number) };
            let band = Band { first, count: strip(number + 1) - strip(number), strip_rows: passes.strip_rows, bands };
            let encoder = self.encode(batch, passes, band);
            if number + 1 < bands {
                self.pacer.submit(encoder, batch.work, cost)?;
                continue;
            }
            if advances {
                self.generation += batch.generations();
                if batch.passes % 2 == 1 {
                    self.cells.swap();
                }
            }
            let (cells, rule, generation) = (&self.cells, self.rule, self.generation);
            self.pacer.submit_and_show(encoder, batch.work, cost, |shown| shown.update(cells, rule, generation))?;
        }
        Ok(())
    }

    fn encode(&self, batch: &Batch, passes: &Passes, band: Band) -> wgpu::CommandEncoder {
        let (gpu, layout) = (&self.gpu, self.cells.layout());
        gpu.queue.write_buffer(&passes.band, 0, bytemuck::bytes_of(&band));
        let mut encoder = gpu.encoder();
        if let Some(tiles) =
            passes.tiles.as_ref().filter(|_| band.first == 0 && self.stepper.activity.awake().is_none())
        {
            encoder.clear_buffer(&tiles.work, 0, Some(Tiles::HEADER_BYTES));
            encoder.clear_buffer(&tiles.woken_by, 0, None);
        }

        let group = batch.variant.group;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for direction in passes.directions.iter().cycle().take(batch.passes as usize) {
            if band.first == 0 {
                direction.seam.iter().for_each(|seam| seam.dispatch(&mut pass, folded(layout.height, GROUP)));
                direction.swap_lists.iter().for_each(|swap_lists| swap_lists.dispatch(&mut pass, [1, 1]));
            }
            if let Some(tiles) = &passes.tiles {
                direction.step.set(&mut pass);
                pass.dispatch_workgroups_indirect(&tiles.dispatch, 0);
            } else if batch.variant.lanes == Lanes::Subgroup {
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

    fn passes(&mut self, batch: &Batch) -> Result<Passes> {
        let step = self.pipeline(batch.variant)?;
        let tiles = self.stepper.tiles.clone().filter(|_| batch.variant.lanes == Lanes::Sparse);
        let seam = self.cells.layout().seam_bytes().map(|_| self.program("seam", variant::seam_source)).transpose()?;
        let swap_lists = tiles.as_ref().map(|_| self.program("swap_lists", variant::swap_lists_source)).transpose()?;
        let gpu = &self.gpu;
        let band = gpu.uniform(&Band::default());

        let direction = |cells: &CellTextures| {
            let mut resources: Vec<&dyn Resource> =
                vec![cells.uniform(), cells.current(), &band, cells.other(), cells.seam()];
            resources.extend(tiles.iter().flat_map(|tiles| [&tiles.work as &dyn Resource, &tiles.woken_by]));
            let swap_lists = swap_lists.as_ref().zip(tiles.as_ref());
            PassBindings {
                seam: seam.as_ref().map(|seam| seam.bind(gpu, &[cells.uniform(), cells.current(), cells.seam()])),
                swap_lists: swap_lists.map(|(swap_lists, tiles)| {
                    swap_lists.bind(gpu, &[cells.uniform(), cells.current(), &band, &tiles.work, &tiles.dispatch])
                }),
                step: step.bind(gpu, &resources),
            }
        };
        let directions = [direction(&self.cells), direction(&self.cells.swapped())];
        let strip_rows =
            tiles.as_ref().map_or_else(|| self.stepper.tuning.strip_rows(gpu, self.cells.layout()), |tiles| tiles.rows);
        Ok(Passes { directions, band, strip_rows, tiles })
    }
}
