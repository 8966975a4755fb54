//! With no command: opens the window.

use std::path::PathBuf;

use anyhow::Result;

use super::args::GpuArgs;
use super::progress::on_interrupt;
use super::world_source::{Reading, WorldSource};
use crate::app::{WindowOptions, open_window, show_failure};
use crate::formats::RuleFinder;
use crate::journal::Opening;
use crate::runner::Beginning;
use crate::support::{FileFormat, Input};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Open paused
    #[arg(long)]
    paused: bool,
    /// Keep the journal in FILE; one that exists is continued
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Take the drawing shaders from DIR, and reload them when they are saved
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
    #[command(flatten)]
    source: WorldSource,
}

impl Args {
    pub fn is_given(&self) -> bool {
        self.paused || self.journal.is_some() || self.shaders.is_some() || self.source.is_given()
    }
}

pub(super) fn open(args: Args, gpu: &GpuArgs) -> Result<()> {
    options(args, gpu).and_then(|options| open_window(options, on_interrupt)).inspect_err(show_failure)
}

fn options(args: Args, gpu: &GpuArgs) -> Result<WindowOptions> {
    let (opening, Reading { inputs, notes }) = args.source.opening(args.journal.as_deref(), gpu)?;
    let is_a_pattern =
        |input: &Input| ![FileFormat::Png, FileFormat::Rule, FileFormat::Journal].contains(&input.format);
    let beginning = match opening {
        Opening::New(first, _) => {
            Beginning::Change { first, input: inputs.into_iter().find(is_a_pattern), journal: args.journal }
        }
        Opening::Resume(stored) => Beginning::Journal(stored.store.path().to_owned()),
    };
    Ok(WindowOptions {
        beginning,
        notes,
        is_world_given: args.source.is_given(),
        is_paused: args.paused,
        shaders: args.shaders,
        choice: gpu.choice(),
        engines: gpu.settings(),
        reading: gpu.reading(args.source.world.rule_file().into_iter().fold(gpu.rules(), RuleFinder::beside)),
    })
}
