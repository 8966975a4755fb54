//! With no command: opens the window.

use std::path::Path;
use std::path::PathBuf;

use anyhow::Result;

use super::args::{Assumed, GpuArgs, Reading, WorldSource};
use super::progress::on_interrupt;
use crate::app::{WindowOptions, open_window};
use crate::formats::RuleFinder;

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
    let (opening, Reading { input, notes }) = args.source.opening(
        args.journal.as_deref(),
        if gpu.names_hashlife() { Assumed::Plane } else { Assumed::PlaneForFiles },
        &gpu.rules(),
    )?;
    let options = WindowOptions {
        opening,
        notes,
        offers_resume: args.journal.is_none() && !args.source.is_given(),
        input,
        shows_islands: !args.is_given(),
        is_paused: args.paused,
        shaders: args.shaders,
        choice: gpu.choice(),
        engines: gpu.settings(),
        rules: args
            .source
            .world
            .rule
            .iter()
            .map(Path::new)
            .filter(|path| path.is_file())
            .fold(gpu.rules(), RuleFinder::beside),
    };
    open_window(options, on_interrupt)
}
