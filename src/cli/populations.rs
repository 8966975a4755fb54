//! `run --populations`: steps a world, and writes the population of every generation.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::seam_note::SeamNote;
use crate::analysis::{HostCopy, PopulationRow};
use crate::journal::Session;
use crate::life::Generation;
use crate::support::{Output, UNWATCHED, Watch};
use crate::world::Command;

/// A copy on the host counts this many generations before the world is looked at again.
const STRIDE: u64 = 512;
const WRITING_INTERVAL: Duration = Duration::from_millis(200);

/// After an error or an interruption, the rows so far are kept.
pub(super) fn advance_counting(session: &mut Session, goal: Generation, output: &Output, watch: Watch) -> Result<()> {
    let (first, mut records) = (session.world.generation(), output.in_records(UNWATCHED));
    let (mut text, mut written) = ("generation,population\n".to_owned(), Instant::now());
    let mut seam = SeamNote::new(&session.world);
    loop {
        let now = session.world.generation();
        let next_look = seam.look(&mut session.world, UNWATCHED)?;
        let outcome = stride(session, goal.min(next_look), &mut text, &|_| {
            watch((now - first) as f64 / (goal - first).max(1) as f64)
        });
        let is_last = outcome.is_err() || now == goal;
        if is_last || written.elapsed() > WRITING_INTERVAL {
            records.add(std::mem::take(&mut text).as_bytes())?;
            written = Instant::now();
        }
        if is_last {
            return outcome;
        }
    }
}

/// Adds the row of the present, moves on, and adds those that it has passed over.
fn stride(session: &mut Session, goal: Generation, text: &mut String, watch: Watch) -> Result<()> {
    let mut add = |PopulationRow { generation, population }| writeln!(text, "{generation},{population}");
    let world = &mut session.world;
    let count = world.cells().count(None, watch)?;
    add(PopulationRow { generation: count.generation, population: count.population })?;
    let mut steps = (goal.min(world.history().next_mark().unwrap_or(goal)) - count.generation).min(STRIDE);
    let mut passed = Vec::new();
    if steps > 1
        && let Some(mut copy) = HostCopy::of(world, count, watch)?
    {
        passed.extend(std::iter::from_fn(|| copy.is_small().then(|| copy.step())).take(steps as usize - 1));
    }
    steps = steps.min(passed.len() as u64 + 1);
    let outcome = if steps > 0 { world.apply(Command::Advance(steps), watch) } else { Ok(()) };
    passed.into_iter().take_while(|row| row.generation <= world.generation()).try_for_each(add)?;
    outcome.and_then(|()| session.snapshot_if_due(watch))
}
