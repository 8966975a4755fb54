//! Times the stepping of a world. Each measurement ends only when the GPU has finished.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::support::Watch;
use crate::world::World;

/// Long enough for submissions to find their size, and for the GPU to raise its clocks.
pub(crate) const WARM_UP: Duration = Duration::from_millis(300);
const REPEATS: u32 = 5;

/// Warms up, steps for `duration`, and returns the generations a second.
pub(crate) fn stepping(world: &mut World, duration: Duration, watch: Watch) -> Result<f64> {
    step_for(world, WARM_UP.min(duration), &|_| watch(0.0))?;
    step_for(world, duration, watch)
}

/// Like [`stepping`], but splits the time into equal parts and returns the rate of each.
pub(crate) fn repeated_stepping(world: &mut World, duration: Duration, watch: Watch) -> Result<Vec<f64>> {
    step_for(world, WARM_UP.min(duration), &|_| watch(0.0))?;
    let repeat = |number: u32| {
        step_for(world, duration / REPEATS, &|done| watch((f64::from(number) + done) / f64::from(REPEATS)))
    };
    (0..REPEATS).map(repeat).collect()
}

fn step_for(world: &mut World, duration: Duration, watch: Watch) -> Result<f64> {
    let started = Instant::now();
    let first = world.generation();
    while world.generation() == first || started.elapsed() < duration {
        // With no limit, a world that is at rest could be taken to the end of time at once.
        world.advance_some(1 << 20, &|_| watch(started.elapsed().div_duration_f64(duration).min(1.0)))?;
    }
    world.cells().finish()?;
    Ok((world.generation() - first) as f64 / started.elapsed().as_secs_f64())
}

/// The median of some rates, and their range as a share of it.
pub(crate) fn median_and_spread(rates: &[f64]) -> (f64, f64) {
    let mut sorted = rates.to_vec();
    sorted.sort_by(f64::total_cmp);
    let median = sorted[sorted.len() / 2];
    (median, (sorted[sorted.len() - 1] - sorted[0]) / median)
}
