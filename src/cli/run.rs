//! `run`: steps a world with no window.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::args::{GpuArgs, csv_output};
use super::console::note;
use super::headless::Headless;
use super::populations::PopulationTable;
use super::progress::with_progress;
use super::report::{self, Delivery};
use super::world_source::WorldSource;
use crate::analysis::{Fate, Settling, seek_onset};
use crate::journal::{Opening, Session};
use crate::life::Generation;
use crate::support::Watch;
use crate::world::{Command, DEFAULT_KEYFRAME_BUDGET};

/// Starting a driver takes about as long as reading a file of this many bytes.
const SLOW_TO_READ: u64 = 4 << 20;

/// Samples this far apart are in the same phase of every common oscillator.
const SAMPLE_UNIT: u64 = 120;
const MAX_SAMPLE_UNITS: u64 = 10;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// How many steps to take
    #[arg(long, short, value_name = "N")]
    generations: u64,
    /// Stop early, at the first generation from which the world is dead or periodic
    #[arg(long)]
    until_settled: bool,
    /// Write a CSV row with the population of every generation
    #[arg(long, value_name = "FILE.csv")]
    populations: Option<PathBuf>,
    /// Keep a journal in FILE; one that exists is continued
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    report: report::Args,
    #[command(flatten)]
    source: WorldSource,
}

pub(super) fn run(args: Args, gpu: &GpuArgs) -> Result<()> {
    let delivery = args.report.delivery()?;
    let table = args.populations.as_deref().map(csv_output).transpose()?;
    let is_large = |path: &PathBuf| path.metadata().is_ok_and(|metadata| metadata.len() > SLOW_TO_READ);
    let has_time = args.source.file.iter().chain(&args.journal).any(is_large);
    let (opening, run) = std::thread::scope(|scope| {
        let run = scope.spawn(|| Headless::opening_gpu_early(gpu, has_time));
        let opening = args.source.opening(args.journal.as_deref(), gpu);
        (opening, run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (opening, reading) = opening?;
    let mut run = run?;
    let delivery = delivery.among(&reading.inputs, table.as_ref())?;
    let table = table.map(|output| PopulationTable {
        output,
        goes_on: matches!(opening, Opening::Resume(_)),
        is_the_only_result: !delivery.saves() && args.journal.is_none(),
    });
    run.session
        .health()
        .observe(|trouble| note(&format!("warning: {}", trouble.unwrap_or("the journal is being written again"))));
    run.open(opening)?;

    let outcome = step_and_deliver(&args, &mut run, &delivery, table);
    match (outcome, run.session.close()) {
        (Err(error), Err(unwritten)) => Err(anyhow!("{error:#}; {unwritten:#}")),
        (outcome, closed) => closed.and(outcome),
    }
}

fn step_and_deliver(
    args: &Args,
    run: &mut Headless,
    delivery: &Delivery,
    table: Option<PopulationTable>,
) -> Result<()> {
    with_progress("Replaying", |watch| run.surviving(watch, |session| session.world.catch_up(watch)))?;
    delivery.check_rule(run.world().info().rule)?;
    let first = run.world().generation();
    let mut goal = run.world().history().after(&Command::Advance(args.generations))?.now;
    warm_up(run, args.generations).map_err(|error| delivery.stopped(run, error))?;

    let started = Instant::now();
    let compiled = run.world().details().compiling;
    let fate = with_progress("Stepping", |watch| {
        let Some(table) = table else { return advance(run, args.generations, args.until_settled, watch) };
        let mut fate = None;
        // Where it settles is known only afterwards, and the table is to end there.
        if args.until_settled {
            fate = advance(run, args.generations, true, watch)?;
            goal = run.world().generation();
            run.world().apply(Command::Seek(first), watch)?;
        }
        table.fill(run, goal, watch).map(|()| fate)
    });
    let fate = fate.map_err(|error| delivery.stopped(run, error))?;
    if args.until_settled && fate.is_none() {
        note("note: The world was not seen to settle within that many generations.");
    }
    let stepping = started.elapsed().saturating_sub(run.world().details().compiling.saturating_sub(compiled));
    delivery.deliver(run, stepping, fate)
}

/// Compiles what so many steps start with, so that the time that is reported is of the stepping alone.
pub(super) fn warm_up(run: &mut Headless, generations: u64) -> Result<()> {
    with_progress("Compiling", |watch| {
        run.surviving(watch, |session| {
            session.world.cells().gpu().map_or(Ok(()), |gpu| gpu.warm_up(generations, watch))
        })
    })
}

/// Steps to completion, or until the world has settled if that is asked for.
pub(super) fn advance(run: &mut Headless, generations: u64, until_settled: bool, watch: Watch) -> Result<Option<Fate>> {
    let goal = run.world().history().after(&Command::Advance(generations))?.now;
    run.surviving(watch, |session| advance_to(session, goal, until_settled, watch))
}

fn advance_to(session: &mut Session, goal: Generation, until_settled: bool, watch: Watch) -> Result<Option<Fate>> {
    let first = session.world.generation();
    let mut settling = Settling::default();
    let mut next_sample = if until_settled { first } else { u64::MAX };
    if until_settled {
        session.world.set_keyframe_budget(DEFAULT_KEYFRAME_BUDGET);
    }
    loop {
        let now = session.world.generation();
        let world = &mut session.world;
        let watch: Watch = &|_| watch((now - first) as f64 / (goal - first).max(1) as f64);
        if now == next_sample {
            settling.observe(world, watch)?;
            if let Some(fate) = settling.fate() {
                seek_onset(world, fate, watch)?;
                return world.cells().finish().map(|()| Some(fate));
            }
            // Sampling goes by the generation and never by the clock, so the answer is the same anywhere.
            let units = ((now - first) / (32 * SAMPLE_UNIT)).clamp(1, MAX_SAMPLE_UNITS);
            next_sample = settling.due().unwrap_or(now + units * SAMPLE_UNIT);
        }
        if now == goal {
            return world.cells().finish().map(|()| None);
        }
        world.advance_some(goal.min(next_sample) - now, watch)?;
        session.snapshot_if_due(watch)?;
    }
}
