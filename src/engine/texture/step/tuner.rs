//! Finds the fastest shape by climbing: it times a neighbour of the best so far against that, and
//! moves if the neighbour wins. A candidate is compiled and checked on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::{Batch, MOST_PASSES, Programs, work_of};
use super::kernels::{Kernels, compile_and_check};
use super::records::{Record, ShapeRecords};
use super::shapes::Workload;
use super::tuning::Tuning;
use super::variant::Pass;
use crate::engine::shape::{Shape, Trial};
use crate::engine::texture::cells::CellTextures;
use crate::engine::texture::dispatcher::Dispatcher;
use crate::gpu::Gpu;

/// The share of the time of dense stepping that may go on tuning.
const SHARE: f64 = 0.04;
/// A candidate must be this much faster, or noise would keep the search going.
const SOFTWARE_MARGIN: f64 = 1.03;
/// A GPU's timings are steadier than a CPU's.
const MARGIN: f64 = 1.015;
/// Each of the two is timed this often, in turn, and its best time counts.
const ROUNDS: u32 = 3;

/// A candidate that is being compiled and checked.
struct Preparing {
    workload: Workload,
    shape: Shape,
    thread: JoinHandle<(Result<Option<Programs>>, Duration)>,
}

pub(crate) struct Tuner {
    records: ShapeRecords,
    /// The adapter, its driver and this program's version.
    machine: String,
    /// The seconds that tuning may still take.
    credit: f64,
    /// The longest that a candidate has taken.
    dearest: f64,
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
        Self { records, machine, credit: 0.0, dearest: 0.0, preparing: None, finished: None }
    }

    pub(super) fn best(&self, workload: Workload) -> Shape {
        self.record(workload).best
    }

    pub(super) fn earn(&mut self, stepping: Duration) {
        self.credit += SHARE * stepping.as_secs_f64();
    }

    pub(super) fn restart(&mut self, workload: Workload) {
        self.records.set(self.key(workload), untried(workload));
    }

    pub(super) fn next_candidate(&self, workload: Workload) -> Option<Shape> {
        let Record { best, beaten } = self.record(workload);
        workload.neighbours(best).into_iter().find(|shape| !beaten.contains(shape))
    }

    /// A candidate that is ready to be timed. Otherwise it starts on the next, if there is time in hand.
    pub(super) fn poll(
        &mut self,
        gpu: &Arc<Gpu>,
        kernels: &mut Kernels,
        workload: Workload,
        slice: Duration,
    ) -> Result<Option<Shape>> {
        if let Some(Preparing { workload: meant_for, shape, thread }) =
            self.preparing.take_if(|preparing| preparing.thread.is_finished())
        {
            let (programs, time) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.credit -= time.as_secs_f64();
            self.dearest = self.dearest.max(time.as_secs_f64());
            kernels.remember(Pass::dense(meant_for, shape, 0), programs?);
            return Ok((meant_for == workload).then_some(shape));
        }
        // A candidate can take twice as long to compile as any so far.
        let cost = 2.0 * self.dearest.max(kernels.slowest.as_secs_f64()) + (slice * 4 * ROUNDS).as_secs_f64();
        if self.preparing.is_some() || self.credit < cost || self.finished == Some(workload) {
            return Ok(None);
        }
        let Some(shape) = self.next_candidate(workload) else {
            self.finished = Some(workload);
            return Ok(None);
        };
        let (gpu, linker, pass) = (gpu.clone(), kernels.linker.clone(), Pass::dense(workload, shape, 0));
        let thread = std::thread::spawn(move || {
            let started = Instant::now();
            let programs =
                Dispatcher::new(gpu, None).and_then(|mut dispatcher| compile_and_check(&mut dispatcher, &linker, pass));
            (programs, started.elapsed())
        });
        self.preparing = Some(Preparing { workload, shape, thread });
        Ok(None)
    }

    /// Times a candidate on the world's own cells. It overwrites the other texture.
    pub(super) fn try_out(
        &mut self,
        dispatcher: &mut Dispatcher,
        kernels: &mut Kernels,
        cells: &CellTextures,
        workload: Workload,
        shape: Shape,
    ) -> Result<Trial> {
        let mut record = self.record(workload);
        let mut batch = |shape: Shape| -> Result<Option<Batch>> {
            let pass = Pass::dense(workload, shape, 0);
            let batch = |programs| Batch::single(pass, programs, shape.strip_rows, cells.layout().padded_cells());
            Ok(kernels.trusted(dispatcher, pass)?.map(batch))
        };
        let singles = [batch(record.best)?, batch(shape)?];
        let (started, mut speeds) = (Instant::now(), [0.0f64; 2]);
        dispatcher.pacer.wait_for_all()?;
        // Before any stepping the pacer's budget is a cautious guess, and would time little but latency.
        let mut budget = dispatcher.budget(work_of(Pass::dense(workload, record.best, 0)));
        let sized = |batch: &Batch, budget: u64| batch.clone().sized(budget, u64::MAX, MOST_PASSES);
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
        self.credit -= started.elapsed().as_secs_f64();

        let margin = if dispatcher.gpu.is_software() { SOFTWARE_MARGIN } else { MARGIN };
        let wins = speeds[1] > margin * speeds[0];
        record.beaten.push(if wins { std::mem::replace(&mut record.best, shape) } else { shape });
        self.records.set(self.key(workload), record);
        let generations_per_second = batches[1].is_some().then_some(speeds[1]);
        Ok(Trial { shape, generations_per_second, best_generations_per_second: speeds[0], wins })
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
    Record { best: workload.starting_shape(Tuning::default()), beaten: Vec::new() }
}

/// A driver that is still compiling on another thread does not survive the end of the process.
impl Drop for Tuner {
    fn drop(&mut self) {
        if let Some(preparing) = self.preparing.take() {
            preparing.thread.join().ok();
        }
    }
}
