//! Steps a rule of range 1, in dense passes over every cell or in sparse ones over the tiles that are awake.

use anyhow::Result;

use super::batch::{Batch, BegunStep, MAX_PASSES, work_of};
use super::context::StepContext;
use super::kernels::Kernels;
use super::pass::Pass;
use super::shape_chooser::ShapeChooser;
use super::sparse::{TILE_COST, TileActivity, Tiles};
use super::tuning::Tuning;
use crate::engine::messages::{Skipping, Stepped};
use crate::engine::shape::{Kernel, Shape};
use crate::engine::texture::cells::Layout;
use crate::engine::texture::changes::WakeLog;
use crate::engine::texture::dispatcher::Work;
use crate::engine::texture::shaders::SPARSE_GROUP;

/// Activity can spread while a submission runs, so it is kept shorter.
const MAX_SPARSE_PASSES: u64 = 64;

#[derive(Default)]
pub(crate) struct PassStepper {
    pub activity: TileActivity,
    tiles: Option<Tiles>,
    /// Set once a sparse pass has failed its check.
    distrusts_sparse: bool,
    /// Whether the last step was of full dense passes, which are all that tuning makes faster.
    pub was_dense: bool,
}

impl PassStepper {
    /// The share of the tiles that are being stepped, while settled ones are skipped.
    pub fn awake_share(&self, layout: Layout, skipping: Skipping) -> Option<f64> {
        self.activity.awake_share().filter(|_| self.steps_sparsely(layout, skipping))
    }

    pub fn wake_log(&self) -> Option<WakeLog> {
        let (tiles, pass) = self.tiles.as_ref().zip(self.activity.latest_pass())?;
        let awake_share = self.activity.awake_share().unwrap_or(1.0);
        Some(WakeLog { woken_by: tiles.woken_by.clone(), tile_rows: tiles.rows, pass, awake_share })
    }

    pub(super) fn begin_step(
        &mut self,
        context: &mut StepContext,
        kernels: &mut Kernels,
        shapes: &mut ShapeChooser,
        limit: u64,
    ) -> Result<BegunStep> {
        let batch = self.plan(context, kernels, shapes, limit)?;
        let mut begun = begin(context, shapes, &batch)?;
        self.was_dense = batch.tiles.is_none() && limit >= shapes.shape(context.workload()).depth.into();
        if let Some(tiles) = &batch.tiles {
            // Even an empty pass costs its launch.
            begun.stepped.effort *= (self.activity.awake_share().unwrap_or(1.0) * TILE_COST as f64).max(0.02);
            let header =
                context.dispatcher.readbacks.buffer(&mut begun.last.encoder, &tiles.work, Tiles::HEADER_BYTES)?;
            self.activity.note_sparse(batch.passes, tiles.count, header);
        } else {
            self.activity.note_dense(batch.generations());
        }
        Ok(begun)
    }

    pub(super) fn begin_look_ahead(
        &mut self,
        context: &mut StepContext,
        kernels: &mut Kernels,
        shapes: &mut ShapeChooser,
    ) -> Result<BegunStep> {
        // A second pass, which a depth of 1 would get, would write over the present cells.
        let batch = Batch { passes: 1, ..plan_dense(context, kernels, shapes, 2)? };
        self.activity.forget();
        begin(context, shapes, &batch)
    }

    pub(super) fn plan(
        &mut self,
        context: &mut StepContext,
        kernels: &mut Kernels,
        shapes: &mut ShapeChooser,
        limit: u64,
    ) -> Result<Batch> {
        self.activity.collect()?;
        // Dense stepping is timed on a world that skips, once that has run for long enough to afford it.
        if shapes.tuning.skipping == Skipping::Automatic && self.activity.awake().is_some() {
            let shape = shapes.shape(context.workload());
            let pacer = &context.dispatcher.pacer;
            let dense = work_of(Pass::dense(context.workload(), shape, 0));
            let pass_cost = context.cells.layout().padded_cells() * u64::from(shape.depth);
            let slices = (pass_cost as f64 / context.dispatcher.budget(dense) as f64).max(1.0);
            let trial_cost = kernels.slowest + pacer.slice.mul_f64(6.0 * slices);
            self.activity.compare(pacer.speed(Work::Sparse), pacer.speed(dense), trial_cost);
        }
        match self.plan_sparse(context, kernels, shapes.tuning, limit)? {
            Some(batch) => Ok(batch),
            None => plan_dense(context, kernels, shapes, limit),
        }
    }

    fn steps_sparsely(&self, layout: Layout, skipping: Skipping) -> bool {
        Tiles::suit(layout) && !self.distrusts_sparse && self.activity.favours_sparse(skipping)
    }

    fn plan_sparse(
        &mut self,
        context: &mut StepContext,
        kernels: &mut Kernels,
        tuning: Tuning,
        limit: u64,
    ) -> Result<Option<Batch>> {
        let workload = context.workload();
        let layout = context.cells.layout();
        let depth = workload.sparse_depth(tuning);
        if !self.steps_sparsely(layout, tuning.skipping) || !workload.can_skip() || limit < depth.into() {
            return Ok(None);
        }
        let pass = Pass::sparse(workload, depth, context.info.generation);
        let programs = kernels.trusted(context.dispatcher, pass, context.watch)?;
        self.distrusts_sparse = programs.is_none();
        let awake = self.activity.awake();
        if awake.is_none() {
            // Each survey gets new buffers, since a frame on show may still read the old. With no memory for them,
            // stepping stays dense.
            self.tiles = Tiles::new(&context.dispatcher.gpu, layout).ok();
            self.activity.forget();
            context.dispatcher.pacer.forget_speeds(|work| work == Work::Sparse);
        }
        let Some((programs, tiles)) = programs.zip(self.tiles.clone()) else { return Ok(None) };
        let stepped = u64::from(awake.unwrap_or(tiles.count) + SPARSE_GROUP) * tiles.cells_each();
        let most_passes = if awake.is_some() { MAX_SPARSE_PASSES } else { 1 };
        let single = Batch::single(pass, programs, tiles.rows, stepped);
        let batch = single.sized(single.budget(context.dispatcher), limit, most_passes);
        Ok(Some(Batch { is_survey: awake.is_none(), tiles: Some(tiles), ..batch }))
    }
}

fn plan_dense(
    context: &mut StepContext,
    kernels: &mut Kernels,
    shapes: &mut ShapeChooser,
    limit: u64,
) -> Result<Batch> {
    let workload = context.workload();
    for shape in shapes.with_fallbacks(workload) {
        // What is left of an advance gets shaders that are quick to compile.
        let is_full = limit >= shape.depth.into() || shape.kernel == Kernel::Workgroup;
        let cut = if is_full { shape } else { Shape { depth: 1 << limit.ilog2(), rows_a_turn: 2, ..shape } };
        let pass = Pass::dense(workload, cut, context.info.generation);
        if let Some(programs) = kernels.trusted(context.dispatcher, pass, context.watch)? {
            shapes.in_use = Some((workload, shape));
            let single = Batch::single(pass, programs, shape.strip_rows, context.cells.layout().padded_cells());
            return Ok(single.sized(single.budget(context.dispatcher), limit, MAX_PASSES));
        }
    }
    Err(context.dispatcher.gpu.fail("the GPU gives wrong cells with every step kernel"))
}

fn begin(context: &mut StepContext, shapes: &ShapeChooser, batch: &Batch) -> Result<BegunStep> {
    let last = batch.submit_all_but_last(context.dispatcher, context.cells, context.watch)?;
    let generations = batch.generations();
    let apart = batch.generations_a_pass;
    let workload = context.workload();
    let effort = generations as f64 * if workload.has_stages() { 1.0 } else { 4.0 };
    // With no pass deeper than 1, neighbouring generations are the best that can be compared.
    let leaves_other_comparable =
        (apart.is_multiple_of(2) && apart <= Tuning::DEEPEST) || shapes.shape(workload).depth == 1;
    Ok(BegunStep { last, passes: batch.passes, stepped: Stepped { generations, effort }, leaves_other_comparable })
}
