//! The arguments that commands share, and the world that they describe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{note, usage};
use crate::engine::{Kernel, Skipping, TextureEngine, Tuning};
use crate::formats::{self, Overrides};
use crate::gpu::{Gpu, GpuChoice};
use crate::journal::{Opened, Opening, Session, Store};
use crate::life::{Density, Edges, Grid, GridSize, Rule, Soup};
use crate::world::Change;

/// clap prints only the outermost cause of an error.
pub(super) fn parse<T: std::str::FromStr<Err = anyhow::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct GpuArgs {
    /// Use the adapter whose name contains TEXT, or whose backend it is (vulkan, metal, dx12, gl)
    #[arg(long, value_name = "TEXT", global = true)]
    adapter: Option<String>,
    /// Force a step kernel
    #[arg(long, global = true)]
    kernel: Option<Kernel>,
    /// Step every cell, even where nothing changes
    #[arg(long, global = true)]
    no_skipping: bool,
}

impl GpuArgs {
    pub fn choice(&self) -> GpuChoice {
        GpuChoice { adapter: self.adapter.clone(), default_limits: false }
    }

    pub fn tuning(&self) -> Tuning {
        Tuning {
            kernel: self.kernel,
            skipping: if self.no_skipping { Skipping::Never } else { Skipping::Automatic },
            ..Tuning::default()
        }
    }

    /// With no keyframes, which a command that only goes forward has no use for.
    pub fn session(&self) -> Result<Session> {
        self.session_on(Gpu::headless(&self.choice())?)
    }

    pub fn session_on(&self, gpu: Arc<Gpu>) -> Result<Session> {
        let mut session = Session::new(Box::new(TextureEngine::new(gpu, self.tuning())?));
        session.world.set_keyframe_budget(0);
        Ok(session)
    }
}

#[derive(clap::Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "World")]
pub(super) struct WorldArgs {
    /// The grid, as WxH or one number for a square [default: 4096]
    #[arg(long, value_name = "WxH", value_parser = parse::<GridSize>)]
    pub size: Option<GridSize>,
    /// A rule such as B36/S23, 345/2/4 or HighLife [default: B3/S23]
    #[arg(long, value_parser = parse::<Rule>)]
    pub rule: Option<Rule>,
    /// The share of a soup's cells that live, as 0.35 or 35% [default: 0.2]
    #[arg(long, value_parser = parse::<Density>)]
    pub density: Option<Density>,
    /// The soup's seed [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What lies beyond the grid [default: wrap]
    #[arg(long)]
    pub edges: Option<Edges>,
}

impl WorldArgs {
    pub fn soup(self) -> Result<Change> {
        let grid = Grid { size: self.size.unwrap_or(GridSize::DEFAULT), edges: self.edges.unwrap_or_default() };
        let rule = self.rule.unwrap_or_else(Rule::life);
        grid.check_rule(rule).map_err(usage)?;
        let soup = Soup {
            seed: self.seed.unwrap_or_else(Soup::random_seed),
            density: self.density.unwrap_or(Density::DEFAULT),
        };
        Ok(Change::Soup { grid, rule, soup })
    }
}

#[derive(clap::Args)]
pub(super) struct WorldSource {
    /// A pattern in any format, or - for standard input; without one, the world is a random soup
    #[arg(conflicts_with_all = ["density", "seed"], value_hint = clap::ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

impl WorldSource {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.world != WorldArgs::default()
    }

    /// The soup or the load, and any notes on how the file was read. Those are printed too.
    pub fn first_change(&self) -> Result<(Change, Vec<String>)> {
        let Some(path) = &self.file else { return Ok((self.world.soup()?, Vec::new())) };
        let WorldArgs { size, rule, edges, .. } = self.world;
        let (start, notes) = formats::open(path)?.place(Overrides { size, rule, edges })?;
        notes.iter().for_each(|text| note(&format!("note: {text}")));
        Ok((Change::Load(start), notes))
    }

    /// A journal that holds a world is continued, and any other is started.
    pub fn opening(&self, journal: Option<&Path>) -> Result<(Opening, Vec<String>)> {
        let store = match journal.map(Store::open).transpose()? {
            Some(Opened::World(stored)) if self.is_given() => {
                let path = stored.store.path().display();
                return Err(usage(format!(
                    "the journal {path} holds a world already; leave out the file and the world's options to continue it"
                )));
            }
            Some(Opened::World(stored)) => return Ok((Opening::Resume(stored), Vec::new())),
            Some(Opened::Empty(store)) => Some(store),
            None => None,
        };
        let (first, notes) = self.first_change()?;
        Ok((Opening::New(first, store), notes))
    }
}
