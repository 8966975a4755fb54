//! `run`: steps a world with no window.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::args::{Assumed, GpuArgs, WorldSource};
use super::console::{note, print_notes};
use super::populations::advance_counting;
use super::progress::with_progress;
use super::report;
use super::report::Delivery;
use super::seam_note::SeamNote;
use crate::analysis::{Fate, Settling, seek_onset};
use crate::journal::Session;
use crate::support::{Output, Watch};
use crate::world::{Command, DEFAULT_KEYFRAME_BUDGET};

/// Samples this far apart are in the same phase of every common oscillator.
const SAMPLE_UNIT: u64 = 120;
const MOST_SAMPLE_UNITS: u64 = 10;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// How many steps to take
    #[arg(long, short, value_name = "N")]
    generations: u64,
    /// Stop early, at the first generation from which the world is dead or periodic
    #[arg(long, visible_alias = "until-stable")]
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
    let delivery = args.report.delivery(args.journal.as_deref())?;
    let table = args.populations.as_deref().map(|path| delivery.table(path, args.journal.as_deref())).transpose()?;
    // Starting a driver takes about as long as reading a large file, so both happen at once.
    let (opening, session) = std::thread::scope(|scope| {
        let session = scope.spawn(|| gpu.session(&args.source.world));
        (
            args.source.opening(args.journal.as_deref(), Assumed::by(gpu), &gpu.rules()),
            session.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    let ((opening, reading), mut session) = (opening?, session?);
    let table = table.map(|table| table.sparing(reading.input.as_ref())).transpose()?;
    let delivery = delivery.sparing(reading.input)?.beside(table.as_ref());
    session
        .health()
        .observe(|trouble| note(&format!("warning: {}", trouble.unwrap_or("the journal is being written again"))));
    print_notes(&with_progress("Starting", |watch| session.open(opening, watch))?);

    let outcome = step_and_deliver(&args, &mut session, &delivery, table.as_ref());
    match (outcome, session.close()) {
        (Err(error), Err(unwritten)) => Err(anyhow!("{error:#}; {unwritten:#}")),
        (outcome, closed) => closed.and(outcome),
    }
}

fn step_and_deliver(args: &Args, session: &mut Session, delivery: &Delivery, table: Option<&Output>) -> Result<()> {
    with_progress("Replaying", |watch| session.world.catch_up(watch))?;
    delivery.check_rule(session.world.position().rule)?;
    session.world.history().after(&Command::Advance(args.generations))?;
    session.world.cells().warm_up(args.generations)?;

    let (started, compiled) = (Instant::now(), session.world.details().compiling);
    let fate = with_progress("Stepping", |watch| {
        let Some(table) = table else { return advance(session, args.generations, args.until_settled, watch) };
        let first = session.world.generation();
        let (mut fate, mut goal) = (None, first + args.generations);
        // Where it settles is known only afterwards, and the table is to end there.
        if args.until_settled {
            fate = advance(session, args.generations, true, watch)?;
            goal = session.world.generation();
            session.world.apply(Command::Seek(first), watch)?;
        }
        advance_counting(session, goal, table, watch).map(|()| fate)
    });
    let fate = fate.map_err(|error| delivery.stopped(&mut session.world, error))?;
    if args.until_settled && fate.is_none() {
        note("note: The world was not seen to settle within that many generations.");
    }
    let stepping = started.elapsed().saturating_sub(session.world.details().compiling - compiled);
    delivery.deliver(&mut session.world, stepping, fate)
}

/// Steps to completion, or until the world has settled if that is asked for.
pub(super) fn advance(
    session: &mut Session,
    generations: u64,
    until_settled: bool,
    watch: Watch,
) -> Result<Option<Fate>> {
    let (first, goal) =
        (session.world.generation(), session.world.history().after(&Command::Advance(generations))?.now);
    let (mut settling, mut next_sample) = (Settling::default(), if until_settled { first } else { u64::MAX });
    if until_settled {
        session.world.set_keyframe_budget(DEFAULT_KEYFRAME_BUDGET);
    }
    let mut seam = SeamNote::new(&session.world);
    loop {
        let (now, world) = (session.world.generation(), &mut session.world);
        let watch: Watch = &|_| watch((now - first) as f64 / generations.max(1) as f64);
        let next_look = seam.look(world, watch)?;
        if now == next_sample {
            settling.observe(world, watch)?;
            if let Some(fate) = settling.fate() {
                seek_onset(world, fate, watch)?;
                return world.cells().finish().map(|()| Some(fate));
            }
            // Sampling goes by the generation and never by the clock, so the answer is the same anywhere.
            let units = ((now - first) / (32 * SAMPLE_UNIT)).clamp(1, MOST_SAMPLE_UNITS);
            next_sample = settling.due().unwrap_or(now + units * SAMPLE_UNIT);
        }
        if now == goal {
            return world.cells().finish().map(|()| None);
        }
        world.advance_some(goal.min(next_sample).min(next_look) - now, watch)?;
        session.snapshot_if_due(watch)?;
    }
}
