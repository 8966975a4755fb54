//! Stepping: chooses which passes take the world forward.

mod batch;
mod circuit;
mod self_check;
mod sparse;
mod tuning;
pub(super) mod variant;

use std::collections::HashMap;

use anyhow::Result;

use super::TextureEngine;
use super::pacer::Work;
use crate::gpu::{Gpu, Program};
use crate::support::{UNWATCHED, Watch};
use batch::Batch;
use sparse::{TileActivity, Tiles};
use variant::{Lanes, Variant};

pub(crate) use sparse::GROUP;
pub(crate) use tuning::{Kernel, Skipping, Tuning};

/// Encoding more passes than this takes longer than the GPU can wait.
const MOST_PASSES: u64 = 256;
/// Activity can spread while a submission runs, so it is kept shorter.
const MOST_SPARSE_PASSES: u64 = 64;
/// Toggling through rules must not hoard pipelines.
const MOST_PIPELINES: usize = 48;

pub(super) struct Stepper {
    tuning: Tuning,
    /// The kernel in use, once the driver has been checked.
    kernel: Option<Kernel>,
    pipelines: HashMap<Variant, Program>,
    tiles: Option<Tiles>,
    activity: TileActivity,
    /// Whether the other texture holds a nearby generation in the same phase of a blinker.
    previous_is_valid: bool,
    effort: f64,
}

impl Stepper {
    pub fn new(gpu: &Gpu, tuning: Tuning) -> Result<Self> {
        tuning.check(gpu)?;
        let kernel = tuning.kernel.or((!gpu.has_subgroups()).then_some(Kernel::Portable));
        Ok(Self {
            tuning,
            kernel,
            pipelines: HashMap::new(),
            tiles: None,
            activity: TileActivity::default(),
            previous_is_valid: false,
            effort: 0.0,
        })
    }

    /// The cells were changed by something other than a step.
    pub fn forget(&mut self) {
        self.activity.forget();
        self.previous_is_valid = false;
    }

    pub fn expect_sparse(&mut self, is_expected: bool) {
        self.activity.expect_sparse(is_expected);
    }
}

/// The shape of a full dense pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub kernel: Kernel,
    pub depth: u32,
    pub strip_rows: u32,
    pub workgroup: u32,
}

impl TextureEngine {
    /// Takes at least one step and at most `limit`, as many as suit one submission or one pass.
    /// If `watch` cancels it, the world is as it was.
    pub fn step(&mut self, limit: u64, watch: Watch) -> Result<u64> {
        let batch = self.plan(limit)?;
        self.run(&batch, true, watch)?;
        Ok(batch.generations())
    }

    /// The steps that [`TextureEngine::step`] would take now. Asked for just those, it takes them in the same way.
    pub fn stride(&mut self, limit: u64) -> Result<u64> {
        Ok(self.plan(limit)?.generations())
    }

    /// The work of all steps so far, in generations of dense stepping.
    pub fn effort(&self) -> f64 {
        self.stepper.effort
    }

    /// The share of the tiles that are being stepped, while settled ones are skipped.
    pub fn awake_share(&self) -> Option<f64> {
        let awake = self.stepper.activity.awake().filter(|_| self.steps_sparsely());
        awake.zip(self.stepper.tiles.as_ref()).map(|(awake, tiles)| f64::from(awake) / f64::from(tiles.count))
    }

    pub fn set_skipping(&mut self, skipping: Skipping) {
        self.stepper.tuning.skipping = skipping;
        self.stepper.expect_sparse(true);
    }

    pub fn shape(&mut self) -> Result<Shape> {
        let (tuning, gpu) = (self.stepper.tuning, &self.gpu);
        let (strip_rows, workgroup) = (tuning.strip_rows(gpu, self.cells.layout()), tuning.workgroup(gpu));
        Ok(Shape { kernel: self.kernel()?, depth: tuning.depth(self.rule), strip_rows, workgroup })
    }

    /// Compiles the first pass of an advance, so that its timing is of the stepping alone.
    pub fn warm_up(&mut self, generations: u64) -> Result<()> {
        if generations > 0 {
            let variant = self.plan(generations)?.variant;
            self.pipeline(variant)?;
        }
        self.finish()
    }

    /// Makes the two textures differ just where the cells do more than stand still or blink, by
    /// stepping into the other one and not swapping.
    pub fn look_ahead(&mut self, watch: Watch) -> Result<()> {
        if !self.stepper.previous_is_valid {
            let depth = self.stepper.tuning.depth(self.rule).min(2);
            let batch = self.plan_dense(depth.into())?;
            self.run(&batch, false, watch)?;
        }
        Ok(())
    }

    fn kernel(&mut self) -> Result<Kernel> {
        if self.stepper.tuning.prefers_portable(&self.gpu, self.cells.layout()) {
            return Ok(Kernel::Portable);
        }
        let kernel = match self.stepper.kernel {
            Some(kernel) => kernel,
            None => self.check_subgroups()?,
        };
        Ok(*self.stepper.kernel.insert(kernel))
    }

    fn steps_sparsely(&self) -> bool {
        Tiles::suit(self.cells.layout()) && self.stepper.activity.favours_sparse(self.stepper.tuning.skipping)
    }

    fn plan(&mut self, limit: u64) -> Result<Batch> {
        let depth = sparse::depth(self.rule, self.stepper.tuning.depth(self.rule));
        let Some(tiles) = (limit >= depth.into() && self.steps_sparsely()).then(|| self.tiles()).flatten() else {
            return self.plan_dense(limit);
        };
        let awake = self.stepper.activity.awake();
        let cost = u64::from(awake.unwrap_or(tiles.count) + sparse::GROUP) * tiles.cells_each() * u64::from(depth);
        let most = if awake.is_some() { MOST_SPARSE_PASSES } else { 1 };
        Ok(self.batch(
            self.variant(Lanes::Sparse, depth, sparse::GROUP),
            Work::Sparse,
            cost,
            most.min(limit / u64::from(depth)),
        ))
    }

    fn plan_dense(&mut self, limit: u64) -> Result<Batch> {
        let shape = self.shape()?;
        let depth = if limit >= shape.depth.into() { shape.depth } else { 1 << limit.ilog2() };
        let lanes = if shape.kernel == Kernel::Subgroup { Lanes::Subgroup } else { Lanes::Portable };
        let cost = self.cells.layout().padded_cells() * u64::from(depth);
        let most = MOST_PASSES.min(limit / u64::from(depth));
        Ok(self.batch(self.variant(lanes, depth, shape.workgroup), Work::Dense(depth), cost, most))
    }

    fn batch(&self, variant: Variant, work: Work, pass_cost: u64, most_passes: u64) -> Batch {
        let budget = self.pacer.budget(work);
        // One pipeline serves a whole batch, so the parity must be the same for each of its passes.
        let most_passes = if self.rule.strobes() && variant.depth % 2 == 1 { 1 } else { most_passes };
        let bands = ((pass_cost + budget / 2) / budget).clamp(1, 1 << 16) as u32;
        Batch { variant, passes: (budget / pass_cost).clamp(1, most_passes), bands, work, pass_cost }
    }

    fn variant(&self, lanes: Lanes, depth: u32, group: u32) -> Variant {
        let (rule, is_ragged) = (self.rule, self.cells.layout().is_ragged());
        let starts_odd = rule.strobes() && self.generation % 2 == 1;
        Variant { lanes, rule, depth, group, is_ragged, is_bounded: !self.grid().wraps(), starts_odd }
    }

    /// `None` if there is no memory for the list, in which case stepping stays dense.
    fn tiles(&mut self) -> Option<Tiles> {
        let layout = self.cells.layout();
        if self.stepper.tiles.as_ref().is_none_or(|tiles| tiles.layout != layout) {
            self.stepper.tiles = Tiles::new(&self.gpu, layout).ok();
            self.stepper.activity.forget();
        }
        self.stepper.tiles.clone()
    }

    fn pipeline(&mut self, variant: Variant) -> Result<Program> {
        let pipelines = &mut self.stepper.pipelines;
        if !pipelines.contains_key(&variant) {
            if pipelines.len() >= MOST_PIPELINES {
                pipelines.clear();
            }
            // SAFETY: the loops of a step shader count up to the height of a strip or to small
            // constants, and its indices are reduced modulo the grid or checked against a count.
            pipelines.insert(variant, unsafe { variant.source().compute_unchecked(&self.gpu) }?);
        }
        Ok(pipelines[&variant].clone())
    }

    /// Steps to the end without a watcher.
    pub(super) fn step_all(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -= self.step(generations, UNWATCHED)?;
        }
        Ok(())
    }
}
