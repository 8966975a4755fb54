//! The arguments that describe a world, and the soup or the load that they make.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{GpuArgs, parse};
use super::console::{print_notes, usage};
use super::terrain::TerrainArg;
use crate::formats::{OpenOptions, OpenedWorld, ReadOptions, RuleFinder, Source, open_world};
use crate::journal::{Opened, Opening, Store};
use crate::life::{Density, Edges, Grid, GridSize, Rule, Soup, SoupShape, Symmetry, Terrain};
use crate::search::Soups;
use crate::support::{FileFormat, Input, grouped};
use crate::world::Change;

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
    /// The soup's shape: uniform, islands, ramp, patch:WxH or picture:FILE.png; or catagolue:SEED for one of a search [default: uniform]
    #[arg(long, value_name = "SHAPE", value_parser = parse::<TerrainArg>)]
    pub soup: Option<TerrainArg>,
    /// The soup's symmetry, by Catagolue's name, from C1 to D8_4 [default: C1]
    #[arg(long, value_name = "NAME", value_parser = parse::<Symmetry>)]
    pub symmetry: Option<Symmetry>,
    /// What lies beyond the grid: wrap, dead, open, shifted:N, klein, cross, sphere, tube or strip [default: wrap for
    /// a soup; for a file, what it names, or else open]
    #[arg(long, value_parser = parse::<Edges>)]
    pub edges: Option<Edges>,
}

impl WorldArgs {
    pub fn soup(&self, gpu: &GpuArgs) -> Result<(Change, Reading)> {
        if let Some(TerrainArg::Catagolue(seed)) = &self.soup {
            return self.catagolue_soup(seed, gpu);
        }
        let usual_edges = if gpu.names_hashlife() { Edges::Open } else { Edges::Wrap };
        let grid = Grid { size: self.size.unwrap_or(GridSize::DEFAULT), edges: self.edges.unwrap_or(usual_edges) };
        let rule = named_rule(self.rule.as_deref(), &gpu.rules())?.unwrap_or_else(Rule::life);
        gpu.check(grid, rule)?;
        let terrain = self.soup.as_ref().map_or(Ok(Terrain::Uniform), TerrainArg::terrain)?;
        let shape = SoupShape { terrain, symmetry: self.symmetry.unwrap_or_default() };
        let soup = Soup {
            seed: self.seed.unwrap_or_else(Soup::random_seed),
            density: self.density.or(rule.default_density()).unwrap_or(shape.terrain.usual_density()),
        };
        shape.on(grid, soup).map_err(usage)?;
        Ok((Change::Soup { grid, rule, soup, shape }, Reading { inputs: self.inputs(), notes: Vec::new() }))
    }

    /// One of Catagolue's soups. Like a pattern, it lies on an open plane unless a size or edges are given.
    fn catagolue_soup(&self, seed: &str, gpu: &GpuArgs) -> Result<(Change, Reading)> {
        if self.seed.is_some() || self.density.is_some() {
            return Err(usage("one of Catagolue's soups has its own seed and density; leave out --seed and --density"));
        }
        let rule = named_rule(self.rule.as_deref(), &gpu.rules())?.unwrap_or_else(Rule::life);
        let mut start = Soups::start(rule, self.symmetry.unwrap_or_default(), seed);
        let edges =
            self.edges.unwrap_or(if self.size.is_some() && !gpu.names_hashlife() { Edges::Wrap } else { Edges::Open });
        start.grid = Grid { size: self.size.unwrap_or(GridSize::DEFAULT), edges };
        gpu.check(start.grid, rule)?;
        start.check().map_err(usage)?;
        Ok((Change::Load(start), Reading { inputs: self.inputs(), notes: Vec::new() }))
    }

    pub fn rule_file(&self) -> Option<&Path> {
        self.rule.as_deref().and_then(rule_file)
    }

    fn inputs(&self) -> Vec<Input> {
        let picture = self.soup.as_ref().and_then(TerrainArg::picture);
        let files = [(picture, FileFormat::Png), (self.rule_file(), FileFormat::Rule)];
        files.into_iter().filter_map(|(path, format)| Some(Input { path: path?.to_owned(), format })).collect()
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

/// What making the world gave besides its cells.
#[derive(Default)]
pub(super) struct Reading {
    /// Every file that was read. A pattern comes first.
    pub inputs: Vec<Input>,
    /// Notes for the user, which have already been printed.
    pub notes: Vec<String>,
}

impl WorldSource {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.world != WorldArgs::default()
    }

    /// The change that starts the world: a soup, or the load of a file.
    pub fn first_change(&self, gpu: &GpuArgs) -> Result<(Change, Reading)> {
        let Some(path) = &self.file else { return self.world.soup(gpu) };
        let options = OpenOptions {
            size: self.world.size,
            edges: self.world.edges,
            prefers_plane: gpu.names_hashlife(),
            reading: reading_under(self.world.rule.as_deref(), path, gpu)?,
        };
        let OpenedWorld { start, notes, input } = open_world(Source::Path(path.clone()), &options)?;
        gpu.check(start.grid, start.rule)?;
        print_notes(&notes);
        Ok((Change::Load(start), Reading { inputs: input.into_iter().chain(self.world.inputs()).collect(), notes }))
    }

    /// A journal that holds a world is continued, and any other is started. A note says which.
    pub fn opening(&self, journal: Option<&Path>, gpu: &GpuArgs) -> Result<(Opening, Reading)> {
        let Some(path) = journal else {
            return self.first_change(gpu).map(|(first, reading)| (Opening::New(first, None), reading));
        };
        let name = path.display();
        let (opening, mut reading, note) = match Store::open(path)? {
            Opened::World(_) if self.is_given() => {
                return Err(usage(format!(
                    "the journal {name} holds a world already; leave out the file and the world's options to continue it"
                )));
            }
            Opened::World(stored) => {
                let note = format!(
                    "Continuing the journal {name} from generation {}.",
                    grouped(stored.history.timeline().now)
                );
                (Opening::Resume(stored), Reading::default(), note)
            }
            Opened::Empty(store) => {
                let (first, reading) = self.first_change(gpu)?;
                let start = if self.is_given() { "" } else { ", with a random soup" };
                (Opening::New(first, Some(store)), reading, format!("Starting a new journal, {name}{start}."))
            }
        };
        print_notes(std::slice::from_ref(&note));
        reading.notes.push(note);
        reading.inputs.push(Input { path: path.to_owned(), format: FileFormat::Journal });
        Ok((opening, reading))
    }
}

fn rule_file(text: &str) -> Option<&Path> {
    Some(Path::new(text)).filter(|path| FileFormat::named_by(path) == Some(FileFormat::Rule))
}

/// The value of `--rule`, which may be the path of a rule file.
pub(super) fn named_rule(text: Option<&str>, rules: &RuleFinder) -> Result<Option<Rule>> {
    let rule = |text: &str| rule_file(text).map_or_else(|| rules.find(text).map_err(usage), |path| rules.open(path));
    text.map(rule).transpose()
}

/// How to read a pattern, with any `--rule` in place of its own.
pub(super) fn reading_under(rule: Option<&str>, pattern: &Path, gpu: &GpuArgs) -> Result<ReadOptions> {
    let rule = named_rule(rule, &gpu.rules().beside(pattern))?;
    Ok(gpu.reading(rule.into_iter().fold(gpu.rules(), RuleFinder::substituting)))
}
