//! `replay`: rebuilds a generation from a journal, which it never changes.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use super::args::GpuArgs;
use super::console::note;
use super::headless::Headless;
use super::progress::with_progress;
use super::report;
use super::run::warm_up;
use crate::journal::{Opening, Store};
use crate::support::{FileFormat, Input, grouped};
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
    let delivery =
        args.report.delivery()?.among(&[Input { path: args.journal.clone(), format: FileFormat::Journal }], None)?;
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
    let mut run = Headless::new(gpu)?;
    run.open(Opening::Resume(stored))?;

    let remaining = run.world().history().timeline().now - run.world().generation();
    warm_up(&mut run, remaining)?;
    let started = Instant::now();
    let replayed = with_progress("Replaying", |watch| {
        run.surviving(watch, |session| session.world.catch_up(watch).and_then(|()| session.world.cells().finish()))
    });
    replayed.map_err(|error| delivery.stopped(&mut run, error))?;
    delivery.deliver(&mut run, started.elapsed(), None)
}
