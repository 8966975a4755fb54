//! `replay`: rebuilds a generation from a journal, which it never changes.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::args::{GpuArgs, WorldArgs};
use super::console::{note, print_notes};
use super::progress::with_progress;
use super::report;
use crate::journal::{Opening, Store};
use crate::support::grouped;
use crate::world::Command;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// A journal from the window or from `run --journal`
    journal: PathBuf,
    /// The generation to rebuild, with its edits [default: where the journal ends]
    #[arg(long, value_name = "GENERATION")]
    to: Option<u64>,
    #[command(flatten)]
    report: report::Args,
}

pub(super) fn replay(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let delivery = args.report.delivery(Some(&args.journal))?;
    let mut stored = Store::read(&args.journal)?;
    if let Some(generation) = args.to {
        let end = stored.history.timeline().end;
        stored.history.apply(&Command::Seek(generation))?;
        if generation > end {
            note(&format!(
                "note: The journal ends at generation {}; the world is stepped on from there.",
                grouped(end)
            ));
        }
    }
    let mut session = gpu.session(&WorldArgs::default())?;
    print_notes(&with_progress("Starting", |watch| session.open(Opening::Resume(stored), watch))?);
    let world = &mut session.world;

    let remaining = world.history().timeline().now - world.generation();
    world.cells().warm_up(remaining)?;
    let started = Instant::now();
    with_progress("Replaying", |watch| world.catch_up(watch).and_then(|()| world.cells().finish()))
        .map_err(|error| delivery.stopped(world, error))?;
    delivery.deliver(world, started.elapsed(), None)
}
