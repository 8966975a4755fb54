//! Chooses the passes of a step, and remembers what they have left in the other texture.

use std::time::Duration;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::batch::{Batch, MOST_PASSES, work_of};
use super::kernels::Kernels;
use super::larger::LargerKernel;
use super::shapes::Workload;
use super::sparse::{TILE_COST, TileActivity, Tiles};
use super::tuner::Tuner;
use super::tuning::Tuning;
use super::variant::Pass;
use crate::engine::messages::{Position, Skipping, Stepped};
use crate::engine::shape::{Kernel, Shape, Trial};
use crate::engine::texture::cells::{CellTextures, Layout};
use crate::engine::texture::changes::WakeLog;
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::shaders::SPARSE_GROUP;
use crate::gpu::{Gpu, Hardware, Submission};
use crate::life::Larger;
use crate::life::{Grid, Rule};
use crate::support::Watch;

/// Activity can spread while a submission runs, so it is kept shorter.
const MOST_SPARSE_PASSES: u64 = 64;

/// A step that can no longer be cancelled. All but its last submission has gone to the GPU.
pub(crate) struct Begun {
    pub last: Submission<Work>,
    pub passes: u64,
    pub stepped: Stepped,
}

pub(crate) struct Stepper {
    tuning: Tuning,
    hardware: Hardware,
    pub kernels: Kernels,
    /// The shape in use, with what it was chosen for.
    chosen: Option<(Workload, Shape)>,
    /// Set once a sparse pass has failed its check.
    distrusts_sparse: bool,
    pub tuner: Option<Tuner>,
    /// Whether the tuner may try other shapes as the world steps.
    pub tunes: bool,
    /// Whether the last step was of full dense passes, which are all that tuning makes faster.
    was_dense: bool,
    larger: Option<LargerKernel>,
    tiles: Option<Tiles>,
    activity: TileActivity,
    /// Whether the other texture holds a nearby generation in the same phase of a blinker.
    previous_is_valid: bool,
}

impl Stepper {
    pub fn new(gpu: &Gpu, tuning: Tuning) -> Result<Self> {
        tuning.check(gpu.hardware, &gpu.info.name)?;
        Ok(Self {
            tuning,
            hardware: gpu.hardware,
            kernels: Kernels::new(),
            chosen: None,
            distrusts_sparse: false,
            tuner: None,
            tunes: !tuning.fixes_shape(),
            was_dense: false,
            larger: None,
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

    pub fn previous_is_valid(&self) -> bool {
        self.previous_is_valid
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

    pub fn wake_log(&self) -> Option<WakeLog> {
        let (tiles, pass) = self.tiles.as_ref().zip(self.activity.latest_pass())?;
        let awake_share = self.activity.awake_share().unwrap_or(1.0);
        Some(WakeLog { woken_by: tiles.woken_by.clone(), tile_rows: tiles.rows, pass, awake_share })
    }

    /// The shape of a full dense pass. Until that has been checked, it is the one that will be tried.
    pub fn shape(&self, extent: Grid, rule: Rule) -> Shape {
        let workload = self.workload(extent, rule);
        match self.chosen {
            Some((chosen_for, shape)) if chosen_for == workload => shape,
            _ => match &self.tuner {
                Some(tuner) if !self.tuning.fixes_shape() && rule.is_life_like() => tuner.best(workload),
                _ => workload.starting_shape(self.tuning),
            },
        }
    }

    /// The last step took so long.
    pub fn note_time(&mut self, time: Duration) {
        self.activity.note_time(time);
        if self.was_dense
            && let Some(tuner) = &mut self.tuner
        {
            tuner.earn(time);
        }
    }

    pub fn tune_a_little(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
    ) -> Result<()> {
        let workload = self.workload(cells.grid(), position.rule);
        if self.tunes
            && self.was_dense
            && let Some(tuner) = &mut self.tuner
            && let Some(shape) = tuner.poll(&dispatcher.gpu, &mut self.kernels, workload, dispatcher.pacer.slice)?
        {
            self.try_out(dispatcher, cells, workload, shape)?;
        }
        Ok(())
    }

    /// Searches afresh, to the end.
    pub fn tune_fully(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        watch: Watch,
    ) -> Result<Vec<Trial>> {
        let workload = self.workload(cells.grid(), position.rule);
        self.tuner.as_mut().context("this engine has no tuner")?.restart(workload);
        let mut trials = Vec::new();
        while let Some(shape) = self.tuner.as_ref().and_then(|tuner| tuner.next_candidate(workload)) {
            // How many there will be is not known; about a dozen are left at any time.
            watch(trials.len() as f64 / (trials.len() + 12) as f64)?;
            trials.push(self.try_out(dispatcher, cells, workload, shape)?);
        }
        Ok(trials)
    }

    fn try_out(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        workload: Workload,
        shape: Shape,
    ) -> Result<Trial> {
        self.forget();
        self.chosen = None;
        let tuner = self.tuner.as_mut().expect("candidates come from the tuner");
        tuner.try_out(dispatcher, &mut self.kernels, cells, workload, shape)
    }

    pub fn warm_up(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<()> {
        match position.rule.larger() {
            Some(rule) => self.larger_kernel(dispatcher, rule).map(drop),
            None => self.plan(dispatcher, cells, position, limit).map(drop),
        }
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
        if let Some(rule) = position.rule.larger() {
            let (last, passes) = self.begin_larger(dispatcher, cells, rule, limit, watch)?;
            // A generation costs as much as dozens of Life's.
            return Ok(Begun { last, passes, stepped: Stepped { generations: passes, effort: 30.0 * passes as f64 } });
        }
        let batch = self.plan(dispatcher, cells, position, limit)?;
        let mut last = self.begin(dispatcher, cells, &batch, watch)?;
        let generations = batch.generations();
        self.was_dense = batch.tiles.is_none() && limit >= self.shape(cells.grid(), position.rule).depth.into();
        let mut effort = generations as f64 * if position.rule.is_life_like() { 1.0 } else { 4.0 };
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
        } else if let Some(rule) = position.rule.larger() {
            return Ok(Some(self.begin_larger(dispatcher, cells, rule, 1, watch)?.0));
        }
        // A second pass, which a depth of 1 would get, would write over the present cells.
        let batch = Batch { passes: 1, ..self.plan_dense(dispatcher, cells, position, 2)? };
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
        let last = batch.submit_all_but_last(dispatcher, cells, watch).inspect_err(|_| self.forget())?;
        // With no pass deeper than 1, neighbouring generations are the best that can be compared.
        let (apart, deepest) = (batch.generations_a_pass, self.shape(cells.grid(), batch.pass.main.rule).depth);
        self.previous_is_valid = (apart.is_multiple_of(2) && apart <= Tuning::DEEPEST) || deepest == 1;
        Ok(last)
    }

    fn larger_kernel(&mut self, dispatcher: &mut Dispatcher, rule: &'static Larger) -> Result<&mut LargerKernel> {
        let started = Instant::now();
        let kernel = match self.larger.take().filter(|kernel| kernel.rule == rule) {
            Some(kernel) => kernel,
            None => LargerKernel::new(dispatcher, rule).inspect(|_| self.kernels.total += started.elapsed())?,
        };
        Ok(self.larger.insert(kernel))
    }

    fn begin_larger(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        rule: &'static Larger,
        limit: u64,
        watch: Watch,
    ) -> Result<(Submission<Work>, u64)> {
        self.forget();
        self.was_dense = false;
        let begun = self.larger_kernel(dispatcher, rule)?.submit_all_but_last(dispatcher, cells, limit, watch)?;
        self.previous_is_valid = true;
        Ok(begun)
    }

    fn workload(&self, extent: Grid, rule: Rule) -> Workload {
        Workload { hardware: self.hardware, extent, rule }
    }

    fn steps_sparsely(&self, layout: Layout) -> bool {
        Tiles::suit(layout) && !self.distrusts_sparse && self.activity.favours_sparse(self.tuning.skipping)
    }

    fn plan(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<Batch> {
        self.larger = None;
        self.activity.collect()?;
        // Dense stepping is timed on a world that skips, once that has run for long enough to afford it.
        if self.tuning.skipping == Skipping::Automatic && self.activity.awake().is_some() {
            let workload = self.workload(cells.grid(), position.rule);
            let shape = self.shape(workload.extent, workload.rule);
            let dense = work_of(Pass::dense(workload, shape, 0));
            let slices =
                (cells.layout().padded_cells() * u64::from(shape.depth)) as f64 / dispatcher.budget(dense) as f64;
            let trial_cost = self.kernels.slowest + dispatcher.pacer.slice.mul_f64(6.0 * slices.max(1.0));
            self.activity.compare(dispatcher.pacer.speed(Work::Sparse), dispatcher.pacer.speed(dense), trial_cost);
        }
        match self.plan_sparse(dispatcher, cells, position, limit)? {
            Some(batch) => Ok(batch),
            None => self.plan_dense(dispatcher, cells, position, limit),
        }
    }

    fn plan_sparse(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<Option<Batch>> {
        let workload = self.workload(cells.grid(), position.rule);
        if !self.steps_sparsely(cells.layout()) || !workload.can_skip() {
            return Ok(None);
        }
        let depth = workload.sparse_depth(self.tuning);
        let Some(tiles) = (limit >= depth.into()).then(|| self.tiles(&dispatcher.gpu, cells.layout())).flatten() else {
            return Ok(None);
        };
        let pass = Pass::sparse(workload, depth, position.generation);
        let Some(programs) = self.kernels.trusted(dispatcher, pass)? else {
            self.distrusts_sparse = true;
            return Ok(None);
        };
        let awake = self.activity.awake();
        if awake.is_none() {
            dispatcher.pacer.forget_speeds(|work| work == Work::Sparse);
        }
        let stepped = u64::from(awake.unwrap_or(tiles.count) + SPARSE_GROUP) * tiles.cells_each();
        let most_passes = if awake.is_some() { MOST_SPARSE_PASSES } else { 1 };
        let batch = Batch::single(pass, programs, tiles.rows, stepped).sized(
            dispatcher.budget(Work::Sparse),
            limit,
            most_passes,
        );
        Ok(Some(Batch { is_survey: awake.is_none(), tiles: Some(tiles), ..batch }))
    }

    /// A shape that fails its check gives way to the portable kernel, and that to its shallowest form.
    fn plan_dense(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        position: Position,
        limit: u64,
    ) -> Result<Batch> {
        let workload = self.workload(cells.grid(), position.rule);
        let portable =
            |depth| workload.starting_shape(Tuning { kernel: Some(Kernel::Portable), depth, ..Tuning::default() });
        let shapes = std::iter::once(self.shape(workload.extent, workload.rule))
            .chain([None, Some(1)].into_iter().map(portable));
        for shape in shapes {
            // What is left of an advance gets shaders that are quick to compile.
            let is_full = limit >= shape.depth.into() || shape.kernel == Kernel::Workgroup;
            let cut = if is_full { shape } else { Shape { depth: 1 << limit.ilog2(), rows_a_turn: 2, ..shape } };
            let pass = Pass::dense(workload, cut, position.generation);
            if let Some(programs) = self.kernels.trusted(dispatcher, pass)? {
                self.chosen = Some((workload, shape));
                let batch = Batch::single(pass, programs, shape.strip_rows, cells.layout().padded_cells());
                return Ok(batch.sized(dispatcher.budget(work_of(pass)), limit, MOST_PASSES));
            }
        }
        bail!(
            "the driver of {} gives wrong cells with every step kernel; choose another adapter",
            dispatcher.gpu.info.name
        )
    }

    /// Each survey gets new buffers, since a frame on show may still read the old. `None` if there is no
    /// memory for them, in which case stepping stays dense.
    fn tiles(&mut self, gpu: &Gpu, layout: Layout) -> Option<Tiles> {
        if self.activity.awake().is_none() {
            self.tiles = Tiles::new(gpu, layout).ok();
            self.activity.forget();
        }
        self.tiles.clone()
    }
}
