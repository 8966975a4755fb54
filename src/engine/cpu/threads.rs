//! Spreads the tiles of a large world over the cores.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::pass::{Batch, Pass, StepBuffers};
use crate::support::{Cancelled, Watch, working_cores};

/// Work is measured in passes over one tile of Life. Less than this is done before other threads could wake up.
const MIN_SHARED_WORK: usize = 1000;
const MIN_WORK_OF_A_THREAD: usize = 100;
/// A cancellation is noticed after so much, which takes one core about a twentieth of a second.
const WORK_BETWEEN_WATCHES: usize = 500_000;

/// `None` where there is one core, or threads cannot be started.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(working_cores()).thread_name(|index| format!("stepper {index}"));
    builder.build().ok().filter(|pool| pool.current_num_threads() > 1)
});

fn pool_for(work: usize) -> Option<&'static ThreadPool> {
    if work >= MIN_SHARED_WORK { POOL.as_ref() } else { None }
}

/// Runs several passes of so much work each. They run on one of the pool's threads, from where the others are woken
/// sooner.
pub(super) fn among_threads<T: Send>(work: usize, passes: impl FnOnce() -> T + Send) -> T {
    match pool_for(work) {
        Some(pool) => pool.install(passes),
        None => passes(),
    }
}

/// The results of some jobs, each of which is so much work.
pub(super) fn map_all<J: Sync, T: Send>(jobs: &[J], work: usize, job: impl Fn(&J) -> T + Sync + Send) -> Vec<T> {
    match pool_for(jobs.len() * work) {
        Some(pool) => pool.install(|| jobs.par_iter().map(job).collect()),
        None => jobs.iter().map(job).collect(),
    }
}

pub(super) fn step_all(
    pass: &Pass,
    mut batch: Batch,
    buffers: &mut StepBuffers,
    watch: Watch,
) -> Result<(), Cancelled> {
    let all = batch.tiles.len();
    let cost = pass.method.cost();
    let bits = pass.present.bits;
    let mut step = |batch: Batch| match pool_for(batch.tiles.len() * cost) {
        Some(pool) => pool.install(|| {
            let halves = rayon::iter::split(batch, |batch| match batch.tiles.len() / 2 {
                half if half * cost < MIN_WORK_OF_A_THREAD => (batch, None),
                half => {
                    let (earlier, later) = batch.split(half, bits);
                    (earlier, Some(later))
                }
            });
            halves.for_each_init(StepBuffers::default, |buffers, batch| pass.step(batch, buffers));
        }),
        None => pass.step(batch, buffers),
    };
    while batch.tiles.len() * cost > WORK_BETWEEN_WATCHES + cost {
        let (now, later) = batch.split(WORK_BETWEEN_WATCHES.div_ceil(cost), bits);
        step(now);
        batch = later;
        watch(1.0 - batch.tiles.len() as f64 / all as f64)?;
    }
    step(batch);
    watch(1.0)
}
