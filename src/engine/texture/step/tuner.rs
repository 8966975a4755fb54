//! Finds the fastest shape by climbing: it times a neighbour of the best so far against that, and
//! moves if the neighbour wins. A candidate is compiled while stepping goes on.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, MAX_PASSES};
use super::context::StepContext;
use super::kernels::Kernels;
use super::pass::Pass;
use super::records::{Record, ShapeRecords};
use super::shapes::Workload;
use super::tuning::Tuning;
use crate::engine::shape::{Shape, ShapeTiming};
use crate::gpu::ShaderSource;
use crate::support::TimeAllowance;

/// The share of the time of dense stepping that may go on tuning.
const SHARE: f64 = 0.04;
/// A candidate must be this much faster, or noise would keep the search going.
const SOFTWARE_MARGIN: f64 = 1.03;
/// A GPU's timings are steadier than a CPU's.
const MARGIN: f64 = 1.015;
/// Each of the two is timed this often, in turn, and its best time counts.
const ROUNDS: u32 = 3;
/// A candidate that is found ready later than this has waited through a pause.
const LONGEST_CHARGED: Duration = Duration::from_secs(2);

/// A candidate that is being compiled.
struct Preparing {
    workload: Workload,
    shape: Shape,
    source: ShaderSource,
    since: Instant,
}

pub(crate) struct Tuner {
    records: ShapeRecords,
    /// The adapter, its driver and this program's version.
    machine: String,
    pub allowance: TimeAllowance,
    /// The longest that a candidate has taken to compile.
    longest_compile: Duration,
    preparing: Option<Preparing>,
    /// The workload for which no candidate is left.
    finished: Option<Workload>,
}

impl Tuner {
    pub fn new(records: ShapeRecords, info: &wgpu::AdapterInfo) -> Self {
        let machine = format!(
            "{} ({}, {} {}), torus-life {}",
            info.name,
            info.backend,
            info.driver,
            info.driver_info,
            env!("CARGO_PKG_VERSION")
        );
        Self {
            records,
            machine,
            allowance: TimeAllowance::new(SHARE),
            longest_compile: Duration::ZERO,
            preparing: None,
            finished: None,
        }
    }

    pub(super) fn best(&self, workload: Workload) -> Shape {
        self.record(workload).best
    }

    pub fn restart(&mut self, workload: Workload) {
        self.records.set(self.key(workload), untried(workload));
    }

    pub fn next_candidate(&self, workload: Workload) -> Option<Shape> {
        let Record { best, beaten, .. } = self.record(workload);
        workload.neighbours(best).into_iter().find(|shape| !beaten.contains(shape))
    }

    /// A candidate that is ready to be timed. Otherwise it starts on the next, if there is time in hand.
    pub fn poll(&mut self, context: &StepContext, kernels: &mut Kernels) -> Result<Option<Shape>> {
        let gpu = &context.dispatcher.gpu;
        let workload = context.workload();
        if let Some(ready) = self.preparing.take_if(|preparing| kernels.compile_ahead(gpu, &preparing.source)) {
            self.allowance.spend(ready.since.elapsed().min(LONGEST_CHARGED));
            self.longest_compile = self.longest_compile.max(ready.since.elapsed().min(LONGEST_CHARGED));
            return Ok((ready.workload == workload).then_some(ready.shape));
        }
        // A candidate can take twice as long to compile as any so far.
        let cost = 2 * self.longest_compile.max(kernels.slowest) + context.dispatcher.pacer.slice * 4 * ROUNDS;
        if self.preparing.is_some() || !self.allowance.covers(cost) || self.finished == Some(workload) {
            return Ok(None);
        }
        match self.next_candidate(workload) {
            Some(shape) => {
                let source = Pass::dense(workload, shape, 0).source(&kernels.linker)?;
                kernels.compile_ahead(gpu, &source);
                self.preparing = Some(Preparing { workload, shape, source, since: Instant::now() });
            }
            None => self.finished = Some(workload),
        }
        Ok(None)
    }

    /// Times a candidate on the world's own cells. It overwrites the other texture.
    pub fn try_out(&mut self, context: &mut StepContext, kernels: &mut Kernels, shape: Shape) -> Result<ShapeTiming> {
        let started = Instant::now();
        let workload = context.workload();
        let dispatcher = &mut *context.dispatcher;
        let cells = context.cells;
        let mut record = self.record(workload);
        let mut batch = |shape: Shape| -> Result<Option<Batch>> {
            let pass = Pass::dense(workload, shape, 0);
            let batch = |programs| Batch::single(pass, programs, shape.strip_rows, cells.layout().padded_cells());
            Ok(kernels.trusted(dispatcher, pass, context.watch)?.map(batch))
        };
        let singles = [batch(record.best)?, batch(shape)?];
        let mut speeds = [0.0f64; 2];
        dispatcher.pacer.wait_for_all()?;
        // Before any stepping the pacer's budget is a cautious guess, and would time little but latency.
        let mut budget = singles.iter().flatten().map(|batch| batch.budget(dispatcher)).max().unwrap_or(1);
        let sized = |batch: &Batch, budget: u64| batch.sized(budget, u64::MAX, MAX_PASSES);
        while let Some(best) = &singles[0] {
            let speed = sized(best, budget).timed(dispatcher, cells)?;
            let affordable = (speed * best.cells as f64 * dispatcher.pacer.slice.as_secs_f64()) as u64;
            if affordable < 2 * budget {
                break;
            }
            budget = affordable;
        }
        let batches = singles.map(|batch| batch.map(|batch| sized(&batch, budget)));
        for _ in 0..ROUNDS {
            for (batch, speed) in batches.iter().zip(&mut speeds) {
                *speed = speed.max(batch.as_ref().map_or(Ok(0.0), |batch| batch.timed(dispatcher, cells))?);
            }
        }
        self.allowance.spend(started.elapsed());

        let margin = if dispatcher.gpu.is_software() { SOFTWARE_MARGIN } else { MARGIN };
        let wins = speeds[1] > margin * speeds[0];
        record.beaten.push(if wins { std::mem::replace(&mut record.best, shape) } else { shape });
        self.records.set(self.key(workload), record);
        let generations_per_second = batches[1].is_some().then_some(speeds[1]);
        Ok(ShapeTiming { shape, generations_per_second, best_generations_per_second: speeds[0], wins })
    }

    fn key(&self, workload: Workload) -> String {
        format!("{}: {}", self.machine, workload.class())
    }

    fn record(&self, workload: Workload) -> Record {
        let stored = self.records.get(&self.key(workload)).filter(|record| workload.allows(record.best));
        stored.cloned().unwrap_or_else(|| untried(workload))
    }
}

fn untried(workload: Workload) -> Record {
    Record::new(workload.starting_shape(Tuning::default()))
}
