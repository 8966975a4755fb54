//! Chooses the passes of a step, and remembers what they have left in the other texture.

use std::collections::HashMap;

use anyhow::Result;

use super::batch::Batch;
use super::self_check::subgroups_agree_with_reference;
use super::sparse::{TILE_COST, TileActivity, Tiles, sparse_depth};
use super::tuning::Tuning;
use super::variant::{Lanes, Variant};
use crate::engine::messages::{Kernel, Position, Shape, Skipping, Stepped};
use crate::engine::texture::cells::{CellTextures, Layout};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::shaders::{SPARSE_GROUP, engine_linker};
use crate::gpu::{Gpu, Linker, Program, Submission};
use crate::life::Rule;
use crate::support::Watch;

/// Encoding more passes than this takes longer than the GPU can wait.
const MOST_PASSES: u64 = 256;
/// Activity can spread while a submission runs, so it is kept shorter.
const MOST_SPARSE_PASSES: u64 = 64;
/// Toggling through rules must not hoard pipelines.
const MOST_PIPELINES: usize = 48;

/// A step that can no longer be cancelled. All but its last submission has gone to the GPU.
pub(crate) struct Begun {
    pub last: Submission<Work>,
    pub passes: u64,
    pub stepped: Stepped,
}

pub(crate) struct Stepper {
    tuning: Tuning,
    /// The kernel in use, once the driver has been checked.
    kernel: Option<Kernel>,
    pub linker: Linker,
    pipelines: HashMap<Variant, Program>,
    tiles: Option<Tiles>,
    activity: TileActivity,
    /// Whether the other texture holds a nearby generation in the same phase of a blinker.
    previous_is_valid: bool,
}

impl Stepper {
    pub fn new(gpu: &Gpu, tuning: Tuning) -> Result<Self> {
        tuning.check(gpu)?;
        Ok(Self {
            tuning,
            kernel: tuning.kernel.or((!gpu.has_subgroups()).then_some(Kernel::Portable)),
            linker: engine_linker(),
            pipelines: HashMap::new(),
            tiles: None,
            activity: TileActivity::default(),
            previous_is_valid: false,
        })
    }

    /// Either texture is being written by something other than a whole pass.
    pub fn forget(&mut self) {
        self.activity.forget();
        self.previous_is_valid = false;
    }

    pub fn expect_sparse(&mut self, is_expected: bool) {
        self.activity.expect_sparse(is_expected);
    }

    pub fn set_skipping(&mut self, skipping: Skipping) {
        self.tuning.skipping = skipping;
        self.expect_sparse(true);
    }

    pub fn collect_activity(&mut self) -> Result<()> {
        self.activity.collect()
    }

    /// The share of the tiles that are being stepped, while settled ones are skipped.
    pub fn awake_share(&self, layout: Layout) -> Option<f64> {
        self.activity.awake_share().filter(|_| self.steps_sparsely(layout))
    }

    /// The generations in a full dense pass.
    pub fn depth(&self, rule: Rule) -> u32 {
        self.tuning.depth(rule)
    }

    /// Until the driver has been checked, this gives the kernel that will be tried.
    pub fn shape(&self, gpu: &Gpu, layout: Layout, rule: Rule) -> Shape {
        let preferred = self.tuning.prefers_portable(gpu, layout).then_some(Kernel::Portable);
        Shape {
            kernel: preferred.or(self.kernel).unwrap_or(Kernel::Subgroup),
            depth: self.depth(rule),
            strip_rows: self.tuning.strip_rows(gpu, layout),
            workgroup: self.tuning.workgroup(gpu),
        }
    }

    pub fn warm_up(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<()> {
        let variant = self.plan(dispatcher, cells, position, limit)?.variant;
        self.pipeline(&dispatcher.gpu, variant).map(drop)
    }

    /// Takes at least one step and at most `limit`, as many as suit one submission or one pass.
    pub fn begin_step(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
        watch: Watch,
    ) -> Result<Begun> {
        let batch = self.plan(dispatcher, cells, position, limit)?;
        let mut last = self.begin(dispatcher, cells, &batch, watch)?;
        let generations = batch.passes * u64::from(batch.variant.depth);
        let mut effort = generations as f64;
        if let Some(tiles) = &batch.tiles {
            // Even an empty pass costs its launch.
            effort *= (self.activity.awake_share().unwrap_or(1.0) * TILE_COST as f64).max(0.02);
            let header = dispatcher.readbacks.buffer(&mut last.encoder, &tiles.work, Tiles::HEADER_BYTES)?;
            self.activity.note_sparse(batch.passes, tiles.count, header);
        } else {
            self.activity.note_dense(generations);
        }
        Ok(Begun { last, passes: batch.passes, stepped: Stepped { generations, effort } })
    }

    /// The pass that fills the other texture with a nearby generation, unless that holds one already.
    pub fn begin_look_ahead(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        watch: Watch,
    ) -> Result<Option<Submission<Work>>> {
        if self.previous_is_valid {
            return Ok(None);
        }
        let batch = self.plan_dense(dispatcher, cells, position, self.depth(position.rule).min(2).into())?;
        self.activity.forget();
        self.begin(dispatcher, cells, &batch, watch).map(Some)
    }

    fn begin(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        batch: &Batch,
        watch: Watch,
    ) -> Result<Submission<Work>> {
        let Variant { depth, rule, .. } = batch.variant;
        let program = self.pipeline(&dispatcher.gpu, batch.variant)?;
        let last = batch.submit_all_but_last(dispatcher, cells, &program, watch).inspect_err(|_| self.forget())?;
        // With no pass deeper than 1, neighbouring generations are the best that can be compared.
        self.previous_is_valid = depth.is_multiple_of(2) || self.depth(rule) == 1;
        Ok(last)
    }

    fn steps_sparsely(&self, layout: Layout) -> bool {
        Tiles::suit(layout) && self.activity.favours_sparse(self.tuning.skipping)
    }

    fn plan(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<Batch> {
        self.activity.collect()?;
        let (layout, depth) = (cells.layout(), sparse_depth(position.rule, self.depth(position.rule)));
        let wants_tiles = limit >= depth.into() && self.steps_sparsely(layout);
        let Some(tiles) = wants_tiles.then(|| self.tiles(&dispatcher.gpu, layout)).flatten() else {
            return self.plan_dense(dispatcher, cells, position, limit);
        };
        let awake = self.activity.awake();
        let pass_cost = u64::from(awake.unwrap_or(tiles.count) + SPARSE_GROUP) * tiles.cells_each() * u64::from(depth);
        let most_passes = if awake.is_some() { MOST_SPARSE_PASSES.min(limit / u64::from(depth)) } else { 1 };
        let variant = Variant::new(Lanes::Sparse, position, layout, depth, SPARSE_GROUP);
        let batch = Batch::new(dispatcher, variant, tiles.rows, pass_cost, most_passes);
        Ok(Batch { is_survey: awake.is_none(), tiles: Some(tiles), ..batch })
    }

    fn plan_dense(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<Batch> {
        let layout = cells.layout();
        if self.kernel.is_none() && !self.tuning.prefers_portable(&dispatcher.gpu, layout) {
            self.kernel = Some(self.checked_kernel(dispatcher)?);
        }
        let shape = self.shape(&dispatcher.gpu, layout, position.rule);
        let depth = if limit >= shape.depth.into() { shape.depth } else { 1 << limit.ilog2() };
        let lanes = if shape.kernel == Kernel::Subgroup { Lanes::Subgroup } else { Lanes::Portable };
        let variant = Variant::new(lanes, position, layout, depth, shape.workgroup);
        let most_passes = MOST_PASSES.min(limit / u64::from(depth));
        Ok(Batch::new(dispatcher, variant, shape.strip_rows, layout.padded_cells() * u64::from(depth), most_passes))
    }

    fn checked_kernel(&mut self, dispatcher: &mut Dispatcher) -> Result<Kernel> {
        let gpu = dispatcher.gpu.clone();
        let agrees = subgroups_agree_with_reference(dispatcher, self.tuning, |variant| self.pipeline(&gpu, variant));
        gpu.check()?;
        if agrees.unwrap_or(false) {
            return Ok(Kernel::Subgroup);
        }
        log::warn!("The subgroup kernel gives wrong cells on this driver, so the portable one is used.");
        Ok(Kernel::Portable)
    }

    /// `None` if there is no memory for the list, in which case stepping stays dense.
    fn tiles(&mut self, gpu: &Gpu, layout: Layout) -> Option<Tiles> {
        if self.tiles.as_ref().is_none_or(|tiles| tiles.layout != layout) {
            self.tiles = Tiles::new(gpu, layout).ok();
            self.activity.forget();
        }
        self.tiles.clone()
    }

    fn pipeline(&mut self, gpu: &Gpu, variant: Variant) -> Result<Program> {
        if !self.pipelines.contains_key(&variant) {
            if self.pipelines.len() >= MOST_PIPELINES {
                self.pipelines.clear();
            }
            // SAFETY: the loops of a step shader count up to the height of a strip or to small
            // constants, and its indices are reduced modulo the grid or checked against a count.
            self.pipelines.insert(variant, unsafe { variant.source(&self.linker)?.compute_unchecked(gpu) }?);
        }
        Ok(self.pipelines[&variant].clone())
    }
}
