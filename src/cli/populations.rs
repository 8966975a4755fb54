//! `run --populations`: steps a world, and writes the population of every generation.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::headless::Headless;
use crate::analysis::PopulationRow;
use crate::engine::SmallWorld;
use crate::journal::Session;
use crate::life::Generation;
use crate::support::{Output, ReaderLeft, Records, UNWATCHED, Watch, is_stream};
use crate::world::Command;

/// A copy on the host counts this many generations before the world is looked at again.
const STRIDE: u64 = 512;
/// A world whose step takes more effort is counted where it is.
const MAX_EFFORT: usize = 3000;
const WRITING_INTERVAL: Duration = Duration::from_millis(200);
const HEADER: &str = "generation,population\n";

pub(super) struct PopulationTable {
    pub output: Output,
    /// Whether the world was continued from a journal, so that the file may have its earlier rows.
    pub goes_on: bool,
    /// Whether the run saves nothing else, and so may end once nobody reads the table.
    pub is_the_only_result: bool,
}

impl PopulationTable {
    /// Steps to `goal` and writes the rows. After an error or an interruption, the rows so far are kept.
    pub fn fill(&self, run: &mut Headless, goal: Generation, watch: Watch) -> Result<()> {
        let first = run.world().generation();
        let mut records = self.output.in_records(UNWATCHED);
        let has_begun = self.goes_on && self.keep_earlier_rows(run, &mut records, watch)?;
        let mut text = if has_begun { "" } else { HEADER }.to_owned();
        let mut written = Instant::now();
        loop {
            let now = run.world().generation();
            let length = text.len();
            let watch: Watch = &|_| watch((now - first) as f64 / (goal - first).max(1) as f64);
            let outcome = run.surviving(watch, |session| {
                text.truncate(length);
                session.world.apply(Command::Seek(now), UNWATCHED)?;
                stride(session, goal, &mut text, watch)
            });
            let is_last = outcome.is_err() || now == goal;
            if is_last || written.elapsed() > WRITING_INTERVAL {
                records.add(std::mem::take(&mut text).as_bytes())?;
                written = Instant::now();
            }
            if self.is_the_only_result && !records.has_reader() {
                return Err(ReaderLeft.into());
            } else if is_last {
                return outcome;
            }
        }
    }

    /// Starts with the rows that the file has before the present. Returns false if it has none, or is of another world.
    fn keep_earlier_rows(&self, run: &mut Headless, records: &mut Records, watch: Watch) -> Result<bool> {
        if is_stream(self.output.path()) || !self.output.path().exists() {
            return Ok(false);
        }
        let now = run.surviving(watch, |session| session.world.cells().count(None, watch))?;
        let rows = || -> Result<_> {
            let lines = BufReader::new(File::open(self.output.path())?).lines().map_while(Result::ok);
            Ok(lines.filter_map(|line| {
                let (generation, population) = line.trim().split_once(',')?;
                Some(PopulationRow { generation: generation.parse().ok()?, population: population.parse().ok()? })
            }))
        };
        if rows()?.any(|row| row.generation == now.generation && row.population != now.population) {
            return Ok(false);
        }
        records.begin_with(|out| {
            out.write_all(HEADER.as_bytes())?;
            let mut earlier = rows()?.filter(|row| row.generation < now.generation);
            Ok(earlier.try_for_each(|row| writeln!(out, "{},{}", row.generation, row.population))?)
        })?;
        Ok(true)
    }
}

/// Adds the row of the present, moves on, and adds those that it has passed over.
fn stride(session: &mut Session, goal: Generation, text: &mut String, watch: Watch) -> Result<()> {
    let mut add = |PopulationRow { generation, population }| writeln!(text, "{generation},{population}");
    let world = &mut session.world;
    let count = world.cells().count(None, watch)?;
    add(PopulationRow { generation: count.generation, population: count.population })?;
    let mut steps = (goal.min(world.history().next_edit().unwrap_or(goal)) - count.generation).min(STRIDE);
    let mut passed = Vec::new();
    if steps > 1
        && let Some(mut copy) = SmallWorld::copy_of(world.cells(), count, watch)?
    {
        while passed.len() + 1 < steps as usize && copy.effort_of_a_step() <= MAX_EFFORT {
            watch(0.0)?;
            let population = copy.advance(1).population();
            passed.push(PopulationRow { generation: copy.generation(), population });
        }
    }
    steps = steps.min(passed.len() as u64 + 1);
    let outcome = if steps > 0 { world.apply(Command::Advance(steps), watch) } else { Ok(()) };
    passed.into_iter().take_while(|row| row.generation <= world.generation()).try_for_each(add)?;
    outcome.and_then(|()| session.snapshot_if_due(watch))
}
