//! The arguments that commands share, and the world that they describe.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::console::{print_notes, usage};
use super::terrain::TerrainArg;
use crate::app::shape_records;
use crate::engine::{AutoEngine, EngineChoice, EngineSettings, Kernel, Skipping, Tuning};
use crate::formats::Document;
use crate::formats::RuleFinder;
use crate::formats::open_with;
use crate::formats::{Overrides, apgcode_named_by};
use crate::gpu::{Gpu, GpuChoice};
use crate::journal::{Opened, Opening, Session, Store};
use crate::life::{Density, Edges, Grid, GridSize, Rule, Soup, SoupShape, Symmetry, Terrain};
use crate::support::{FileFormat, Input, Output};
use crate::world::Change;

/// clap prints only the outermost cause of an error.
pub(super) fn parse<T: std::str::FromStr<Err = anyhow::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct GpuArgs {
    /// The engine of an open plane [default: auto]
    #[arg(long, global = true)]
    engine: Option<EngineChoice>,
    /// The most memory that HashLife uses [default: a quarter of the machine's]
    #[arg(long, value_name = "MIB", global = true, value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Use the adapter whose name contains TEXT, or whose backend it is (vulkan, metal, dx12, gl)
    #[arg(long, value_name = "TEXT", global = true)]
    adapter: Option<String>,
    /// Force a step kernel
    #[arg(long, global = true)]
    kernel: Option<Kernel>,
    /// Look for rule files in DIR too
    #[arg(long, value_name = "DIR", global = true, value_parser = folder)]
    rules: Option<PathBuf>,
    /// Step every cell, even where nothing changes
    #[arg(long, global = true)]
    no_skipping: bool,
}

impl GpuArgs {
    pub fn choice(&self) -> GpuChoice {
        GpuChoice { adapter: self.adapter.clone(), default_limits: false }
    }

    pub fn rules(&self) -> RuleFinder {
        RuleFinder::new(self.rules.clone())
    }

    pub fn tuning(&self) -> Tuning {
        Tuning {
            kernel: self.kernel,
            skipping: if self.no_skipping { Skipping::Never } else { Skipping::Automatic },
            ..Tuning::default()
        }
    }

    pub fn settings(&self) -> EngineSettings {
        // Asking for a kernel would be pointless if HashLife could take over.
        let unasked = if self.kernel.is_some() || self.no_skipping { EngineChoice::Gpu } else { EngineChoice::Auto };
        EngineSettings {
            choice: self.engine.unwrap_or(unasked),
            tuning: self.tuning(),
            memory: self.memory.map(|mib| u64::from(mib) << 20),
        }
    }

    pub fn names_hashlife(&self) -> bool {
        self.engine == Some(EngineChoice::HashLife)
    }

    /// With no keyframes, which a command that only goes forward has no use for.
    pub fn session(&self, world: &WorldArgs) -> Result<Session> {
        let choice = self.choice();
        let engine = AutoEngine::on(self.settings(), move || Gpu::headless(&choice), shape_records);
        // A plane may never need the GPU, but an adapter that was named must be there.
        let can_wait = self.names_hashlife() || (world.edges == Some(Edges::Open) && self.adapter.is_none());
        Ok(headless_session(if can_wait { engine } else { engine.with_gpu_open()? }))
    }

    pub fn session_on(&self, gpu: Arc<Gpu>) -> Session {
        headless_session(AutoEngine::on(self.settings(), move || Ok(gpu.clone()), shape_records))
    }
}

fn headless_session(engine: AutoEngine) -> Session {
    let mut session = Session::new(Box::new(engine));
    session.world.set_keyframe_budget(0);
    session
}

/// What a world is on when neither its file nor the arguments say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Assumed {
    Torus,
    /// As in Golly. A soup is still on a torus.
    PlaneForFiles,
    /// For HashLife, which refuses any other grid.
    Plane,
}

impl Assumed {
    pub fn by(gpu: &GpuArgs) -> Self {
        if gpu.names_hashlife() { Self::Plane } else { Self::Torus }
    }

    fn check(self, grid: Grid, rule: Rule) -> Result<()> {
        if self == Self::Plane && rule.strobes() {
            return Err(usage(format!(
                "HashLife cannot run the rule {rule}, which has B0 without S8; leave out --engine"
            )));
        }
        if self == Self::Plane && rule.range() > 1 {
            return Err(usage(format!(
                "HashLife cannot run the rule {rule}, whose range is more than 1; leave out --engine"
            )));
        }
        if self == Self::Plane && !grid.is_open() {
            return Err(usage(format!(
                "HashLife runs only the open plane, not the {grid}; add --edges open, or leave out --engine"
            )));
        }
        Ok(())
    }
}

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "World")]
pub(super) struct WorldArgs {
    /// The grid, as WxH or one number for a square [default: 4096]
    #[arg(long, value_name = "WxH", value_parser = parse::<GridSize>)]
    pub size: Option<GridSize>,
    /// A rule such as B36/S23, 345/2/4 or WireWorld, or a .rule file [default: B3/S23]
    #[arg(long)]
    pub rule: Option<String>,
    /// The share of a soup's cells that live, as 0.35 or 35% [default: 0.2 for a uniform soup, or what suits a preset that is not Life-like]
    #[arg(long, value_parser = parse::<Density>)]
    pub density: Option<Density>,
    /// The soup's seed [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The soup's shape: uniform, islands, ramp, patch:WxH or picture:FILE.png [default: uniform]
    #[arg(long, value_name = "SHAPE", value_parser = parse::<TerrainArg>)]
    pub soup: Option<TerrainArg>,
    /// The soup's symmetry, by Catagolue's name, from C1 to D8_4 [default: C1]
    #[arg(long, value_name = "NAME", value_parser = parse::<Symmetry>)]
    pub symmetry: Option<Symmetry>,
    /// What lies beyond the grid: wrap, dead, open, shifted:N, klein, cross, sphere, tube or strip [default: wrap; open
    /// with HashLife, and for a file in the window]
    #[arg(long, value_parser = parse::<Edges>)]
    pub edges: Option<Edges>,
}

impl WorldArgs {
    pub fn soup(&self, assumed: Assumed, rules: &RuleFinder) -> Result<Change> {
        let grid =
            Grid { size: self.size.unwrap_or(GridSize::DEFAULT), edges: self.edges_or(assumed).unwrap_or_default() };
        let rule = named_rule(self.rule.as_deref(), rules)?.unwrap_or_else(Rule::life);
        assumed.check(grid, rule)?;
        grid.check_rule(rule).map_err(usage)?;
        let terrain = self.soup.as_ref().map_or(Ok(Terrain::Uniform), TerrainArg::terrain)?;
        let shape = SoupShape { terrain, symmetry: self.symmetry.unwrap_or_default() };
        let soup = Soup {
            seed: self.seed.unwrap_or_else(Soup::random_seed),
            density: self.density.unwrap_or(
                rule.lively_density()
                    .filter(|_| !rule.unmarked().is_life_like())
                    .unwrap_or(shape.terrain.usual_density()),
            ),
        };
        shape.on(grid, soup).map_err(usage)?;
        Ok(Change::Soup { grid, rule, soup, shape })
    }

    fn edges_or(&self, assumed: Assumed) -> Option<Edges> {
        self.edges.or((assumed == Assumed::Plane).then_some(Edges::Open))
    }
}

#[derive(clap::Args)]
pub(super) struct WorldSource {
    /// A pattern in any format, an apgcode, or - for standard input; without one, the world is a random soup
    #[arg(conflicts_with_all = ["density", "seed", "soup", "symmetry"], value_hint = clap::ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

/// What reading the world's file gave besides its cells.
#[derive(Default)]
pub(super) struct Reading {
    pub input: Option<Input>,
    /// These have been printed.
    pub notes: Vec<String>,
}

/// A place for a table. A name that promises another format is wrong usage.
pub(super) fn csv_output(path: &Path) -> Result<Output> {
    FileFormat::Csv.check_name(path).map_err(usage)?;
    Output::new(path, FileFormat::Csv)
}

impl WorldSource {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.world != WorldArgs::default()
    }

    /// The soup or the load.
    pub fn first_change(&self, assumed: Assumed, rules: &RuleFinder) -> Result<(Change, Reading)> {
        let Some(path) = &self.file else { return Ok((self.world.soup(assumed, rules)?, Reading::default())) };
        let WorldArgs { size, edges, .. } = self.world;
        let (document, rule) = open_under(path, self.world.rule.as_deref(), rules)?;
        let input = apgcode_named_by(path).is_none().then(|| Input { path: path.clone(), format: document.format });
        let edges = if size.is_some() && document.grid.is_none() { self.world.edges_or(assumed) } else { edges };
        let (start, notes) = document.place(Overrides {
            size,
            rule,
            edges,
            prefers_plane: assumed != Assumed::Torus,
            keeps_history: assumed == Assumed::PlaneForFiles,
        })?;
        assumed.check(start.grid, start.rule)?;
        print_notes(&notes);
        Ok((Change::Load(start), Reading { input, notes }))
    }

    /// A journal that holds a world is continued, and any other is started.
    pub fn opening(&self, journal: Option<&Path>, assumed: Assumed, rules: &RuleFinder) -> Result<(Opening, Reading)> {
        let store = match journal.map(Store::open).transpose()? {
            Some(Opened::World(stored)) if self.is_given() => {
                let path = stored.store.path().display();
                return Err(usage(format!(
                    "the journal {path} holds a world already; leave out the file and the world's options to continue it"
                )));
            }
            Some(Opened::World(stored)) => return Ok((Opening::Resume(stored), Reading::default())),
            Some(Opened::Empty(store)) => Some(store),
            None => None,
        };
        let (first, reading) = self.first_change(assumed, rules)?;
        Ok((Opening::New(first, store), reading))
    }
}

fn folder(text: &str) -> Result<PathBuf, String> {
    std::path::absolute(text).ok().filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".to_owned())
}

/// The value of `--rule`, which may be the path of a rule file.
fn named_rule(text: Option<&str>, rules: &RuleFinder) -> Result<Option<Rule>> {
    let rule = |text: &str| match Path::new(text) {
        path if FileFormat::named_by(path) == Some(FileFormat::Rule) => rules.open(path),
        _ => rules.find(text).map_err(usage),
    };
    text.map(rule).transpose()
}

/// A pattern, and the rule that is to take the place of its own.
pub(super) fn open_under(path: &Path, rule: Option<&str>, rules: &RuleFinder) -> Result<(Document, Option<Rule>)> {
    let rule = named_rule(rule, &rules.clone().beside(path))?;
    Ok((open_with(path, &rule.into_iter().fold(rules.clone(), RuleFinder::knowing))?, rule))
}
