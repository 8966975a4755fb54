//! Sizes, binds and encodes the passes of one step.

use anyhow::Result;

use super::pass::{Band, Lanes, Pass};
use super::seam::SeamPass;
use super::sparse::Tiles;
use crate::engine::messages::Stepped;
use crate::engine::texture::cells::{CellTextures, Layout, TEXEL};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::shaders::Shader;
use crate::gpu::{Bound, Hardware, Program, Resource, Submission, folded};
use crate::support::Watch;

/// Encoding more passes than this takes longer than the GPU can wait.
pub(super) const MAX_PASSES: u64 = 256;
/// Far below the 65535 iterations at which lavapipe ends a loop.
const MAX_WORKGROUP_GENERATIONS: u64 = 4096;
/// Together these take less than a millisecond, so fewer would hardly shorten a submission.
const FEWEST_WORKGROUP_GENERATIONS: u64 = 64;

/// A step that can no longer be cancelled. All but its last submission has gone to the GPU.
pub(crate) struct BegunStep {
    pub last: Submission<Work>,
    /// How often the two textures change places.
    pub passes: u64,
    pub stepped: Stepped,
    /// Whether the other texture will then hold a nearby generation in the same phase of a blinker.
    pub leaves_other_comparable: bool,
}

/// A compiled [`Pass`].
#[derive(Clone)]
pub(super) struct Programs {
    pub step: Program,
    /// The rule's table, if the shader looks cells up in one.
    pub table: Option<wgpu::Buffer>,
}

/// Some passes of one kind that go out together, or one pass that goes out in bands.
#[derive(Clone)]
pub(super) struct Batch {
    pub pass: Pass,
    pub programs: Programs,
    pub passes: u64,
    pub generations_a_pass: u32,
    pub bands: u32,
    pub strip_rows: u32,
    /// The cells that one generation steps.
    pub cells: u64,
    /// The list of a sparse pass.
    pub tiles: Option<Tiles>,
    /// Whether that list is new, so that every tile is stepped.
    pub is_survey: bool,
}

/// The dispatches of a pass in one direction: from the current texture to the other, or back.
struct PassBindings {
    seam: Option<SeamPass>,
    swap_lists: Option<Bound>,
    step: Bound,
}

impl Batch {
    /// One pass, in one submission.
    pub fn single(pass: Pass, programs: Programs, strip_rows: u32, cells: u64) -> Self {
        let generations_a_pass = pass.depth;
        Self {
            pass,
            programs,
            passes: 1,
            generations_a_pass,
            bands: 1,
            strip_rows,
            cells,
            tiles: None,
            is_survey: false,
        }
    }

    /// The cells that one submission of this should step.
    pub fn budget(&self, dispatcher: &Dispatcher) -> u64 {
        let (least_cost, invocations) = match self.pass.lanes {
            Lanes::Workgroup => (self.cells * FEWEST_WORKGROUP_GENERATIONS, self.pass.group.into()),
            _ => (self.cells * u64::from(self.pass.depth), self.cells / u64::from(TEXEL * self.strip_rows)),
        };
        dispatcher.budget_within(work_of(self.pass), least_cost, invocations)
    }

    /// The batch with as many passes, or as many bands, as make a submission step `budget` cells. It takes at most
    /// `limit` generations, which must allow for one pass.
    pub fn sized(&self, budget: u64, limit: u64, most_passes: u64) -> Self {
        let Pass { lanes, rule, depth, .. } = self.pass;
        if lanes == Lanes::Workgroup {
            let generations = (budget / self.cells).clamp(1, limit.min(MAX_WORKGROUP_GENERATIONS));
            return Self { generations_a_pass: generations as u32, ..self.clone() };
        }
        // One pipeline serves a whole batch, so each of its passes must start in the same phase of the rule.
        let most_passes =
            if !depth.is_multiple_of(rule.time_period()) { 1 } else { most_passes.min(limit / u64::from(depth)) };
        let pass_cost = self.cells * u64::from(depth);
        let bands = ((pass_cost + budget / 2) / budget).clamp(1, 1 << 16) as u32;
        Self { passes: (budget / pass_cost).clamp(1, most_passes), bands, ..self.clone() }
    }

    pub fn generations(&self) -> u64 {
        self.passes * u64::from(self.generations_a_pass)
    }

    /// Submits all the bands but the last, which it returns. The current texture is untouched until the caller submits
    /// that.
    pub fn submit_all_but_last(
        &self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        watch: Watch,
    ) -> Result<Submission<Work>> {
        let gpu = dispatcher.gpu.clone();
        let layout = cells.layout();
        let uniform = gpu.uniform(&Band::default());
        let directions = [self.bind(dispatcher, cells, &uniform)?, self.bind(dispatcher, &cells.swapped(), &uniform)?];
        let strips = layout.height.div_ceil(self.strip_rows);
        let bands = self.bands.min(strips);
        let first_strip = |number: u32| (u64::from(strips) * u64::from(number) / u64::from(bands)) as u32;

        if self.bands > 1 {
            SeamPass::submit_in_bands(dispatcher, cells, self.pass, &|_| watch(0.0))?;
        }
        let prepare = |dispatcher: &Dispatcher, number: u32| -> Result<Submission<Work>> {
            watch(f64::from(number) / f64::from(bands))?;
            let first = if self.tiles.is_some() { number } else { first_strip(number) };
            let band = self.band(first, first_strip(number + 1) - first_strip(number), bands);
            gpu.queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&band));
            let units = self.cells * self.generations() / u64::from(bands);
            // A survey steps every tile, and so says nothing of what skipping gains.
            let progress = if self.is_survey { 0.0 } else { self.generations() as f64 / f64::from(bands) };
            Ok(Submission {
                encoder: self.encode(dispatcher, layout, &directions, band),
                work: work_of(self.pass),
                units,
                progress,
            })
        };
        for number in 0..bands - 1 {
            let submission = prepare(dispatcher, number)?;
            dispatcher.pacer.submit(submission)?;
        }
        prepare(dispatcher, bands - 1)
    }

    /// Generations a second, from a slice's worth of the pass that leaves the current texture alone.
    pub fn timed(&self, dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<f64> {
        let gpu = dispatcher.gpu.clone();
        let layout = cells.layout();
        let strips = layout.height.div_ceil(self.strip_rows);
        let band = self.band(0, strips.div_ceil(self.bands), self.bands);
        let uniform = gpu.uniform(&band);
        let directions = [self.bind(dispatcher, cells, &uniform)?, self.bind(dispatcher, cells, &uniform)?];
        let commands = self.encode(dispatcher, layout, &directions, band).finish();
        let share = f64::from(layout.height.min(band.count * self.strip_rows)) / f64::from(layout.height);
        Ok(self.generations() as f64 * share / gpu.time(commands)?.as_secs_f64())
    }

    fn band(&self, first: u32, count: u32, bands: u32) -> Band {
        let strip_rows = self.strip_rows;
        let generations = self.generations_a_pass;
        Band { first, count, strip_rows, bands, generations, one: 1 }
    }

    fn bind(&self, dispatcher: &mut Dispatcher, cells: &CellTextures, band: &wgpu::Buffer) -> Result<PassBindings> {
        let gpu = &dispatcher.gpu.clone();
        let grid = cells.uniform();
        let current = cells.current();
        let mut resources: Vec<&dyn Resource> = vec![grid, current, band, cells.other()];
        if self.pass.lanes != Lanes::Workgroup {
            resources.push(cells.seam());
        }
        let seam = if self.bands == 1 { SeamPass::bind(dispatcher, cells, self.pass)? } else { None };
        let mut swap_lists = None;
        if let Some(tiles) = &self.tiles {
            resources.extend([&tiles.work as &dyn Resource, &tiles.woken_by]);
            swap_lists = Some(
                dispatcher.program(Shader::SwapLists)?.bind(gpu, &[grid, current, band, &tiles.work, &tiles.dispatch]),
            );
        }
        resources.extend(self.programs.table.as_ref().map(|table| table as &dyn Resource));
        Ok(PassBindings { seam, swap_lists, step: self.programs.step.bind(gpu, &resources) })
    }

    fn encode(
        &self,
        dispatcher: &Dispatcher,
        layout: Layout,
        directions: &[PassBindings; 2],
        band: Band,
    ) -> wgpu::CommandEncoder {
        let gpu = &dispatcher.gpu;
        let mut encoder = gpu.encoder("step");
        let is_first_band = band.first == 0;
        dispatcher.receipts.pass(&mut encoder, "step", |pass| {
            for direction in directions.iter().cycle().take(self.passes as usize) {
                if let Some(seam) = &direction.seam {
                    seam.dispatch(pass);
                }
                if is_first_band && let Some(swap_lists) = &direction.swap_lists {
                    swap_lists.dispatch(pass, [1, 1]);
                }
                if let Some(tiles) = &self.tiles {
                    direction.step.set(pass);
                    pass.dispatch_workgroups_indirect(&tiles.dispatch, 0);
                } else {
                    direction.step.dispatch(pass, self.workgroups(gpu.hardware, layout, band.count));
                }
            }
        });
        encoder
    }

    fn workgroups(&self, hardware: Hardware, layout: Layout, strips: u32) -> [u32; 2] {
        let Pass { lanes, words, group, .. } = self.pass;
        match (lanes, hardware.subgroup_sizes) {
            (Lanes::Workgroup, _) => [1, 1],
            // Each subgroup spends one texel on its halo.
            (Lanes::Subgroup, Some([fewest, _])) => {
                [layout.columns.div_ceil(group * words / 4 - group / fewest), strips]
            }
            _ => folded(layout.columns * strips, group),
        }
    }
}

pub(super) fn work_of(pass: Pass) -> Work {
    match pass.lanes {
        Lanes::Sparse => Work::Sparse,
        Lanes::Workgroup => Work::Dense(0),
        _ => Work::Dense(pass.depth),
    }
}
