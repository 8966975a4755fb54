//! How `run` and `replay` save a world and describe it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::args::csv_output;
use super::console::{note, print_beside, usage};
use super::progress::{finishing_up, with_progress};
use crate::analysis::Fate;
use crate::engine::{Details, EngineKind};
use crate::export::save_pattern;
use crate::formats::{check_holds_states, pattern_format};
use crate::life::{Edges, Generation, Rule, Symmetry};
use crate::support::printable;
use crate::support::{Input, Output, grouped, is_same_file, is_stream, names_gzip};
use crate::world::World;

#[derive(clap::Args)]
#[group(id = "report")]
pub(super) struct Args {
    /// Save the world: .rle, .mc, .cells or .lif, each also with .gz, or - for RLE on standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    generation: Generation,
    population: u128,
    width: i64,
    height: i64,
    edges: Edges,
    rule: String,
    seed: Option<u64>,
    density: Option<f64>,
    soup: Option<String>,
    symmetry: Option<Symmetry>,
    seconds: f64,
    period: Option<u64>,
    engine: EngineKind,
}

/// Where a finished world goes.
pub(super) struct Delivery {
    output: Option<Output>,
    input: Option<Input>,
    json: bool,
    /// Another output that has taken standard output.
    beside: Option<Output>,
}

impl Args {
    /// Refuses before any work an output that could not be saved after it.
    pub fn delivery(&self, journal: Option<&Path>) -> Result<Delivery> {
        let output = |path: &Path| {
            let format = pattern_format(path).map_err(usage)?;
            if journal.is_some_and(|journal| is_same_file(journal, path)) {
                return Err(usage("the output would overwrite the journal; give it another name"));
            }
            Output::new(path, format)
        };
        Ok(Delivery {
            output: self.output.as_deref().map(output).transpose()?,
            input: None,
            json: self.json,
            beside: None,
        })
    }
}

impl Delivery {
    pub fn sparing(self, input: Option<Input>) -> Result<Self> {
        Ok(Self { output: self.output.map(|output| output.sparing(input.as_ref())).transpose()?, input, ..self })
    }

    /// A place for a table that is written as well.
    pub fn table(&self, path: &Path, journal: Option<&Path>) -> Result<Output> {
        let mut others = journal.into_iter().chain(self.output.as_ref().map(Output::path));
        if others.any(|other| other == path || is_same_file(other, path)) {
            return Err(usage("the table would go to the same place as another output; give it another name"));
        }
        csv_output(path)
    }

    pub fn beside(self, table: Option<&Output>) -> Self {
        Self { beside: table.filter(|table| table.is_standard_output()).cloned(), ..self }
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        self.output.as_ref().map_or(Ok(()), |output| check_holds_states(output.format(), rule))
    }

    /// Keeps what a run had reached beside the output, and returns its error with a word on that.
    pub fn stopped(&self, world: &mut World, error: anyhow::Error) -> anyhow::Error {
        let stop = format!("stopped at generation {}: {error:#}", grouped(world.generation()));
        let Some(output) = self.output.as_ref().filter(|output| !is_stream(output.path())) else {
            return anyhow!(stop);
        };
        let path = partial_path(output.path());
        let saved = finishing_up("Saving what was reached (Ctrl+C gives up)", |watch| {
            let partial = Output::new(&path, output.format())?.sparing(self.input.as_ref())?;
            save_pattern(world, &partial, None, watch)
        });
        match saved {
            Ok(_) => anyhow!("{stop}; that generation is saved as {}", path.display()),
            Err(unsaved) => anyhow!("{stop}; {unsaved:#}"),
        }
    }

    pub fn deliver(&self, world: &mut World, stepping: Duration, fate: Option<Fate>) -> Result<()> {
        if let Some(output) = &self.output
            && let Some(loss) = with_progress("Saving", |watch| save_pattern(world, output, None, watch))?
        {
            note(&format!("note: {loss}"));
        }

        let population = with_progress("Counting", |watch| world.cells().count(None, watch))?.population;
        let (Details { extent: grid, area, engine, .. }, soup) = (world.details(), world.history().soup());
        let shape = world.history().soup_shape();
        let report = Report {
            generation: world.generation(),
            population,
            width: area.width,
            height: area.height,
            edges: grid.edges,
            rule: world.position().rule.to_string(),
            seed: soup.map(|soup| soup.seed),
            density: soup.map(|soup| soup.density.fraction()),
            soup: soup.map(|_| shape.terrain.to_string()),
            symmetry: soup.map(|_| shape.symmetry),
            seconds: stepping.as_secs_f64(),
            period: fate.map(Fate::period),
            engine,
        };
        if self.json {
            return print_beside(self.beside.as_ref().or(self.output.as_ref()), &serde_json::to_string(&report)?);
        }
        let shape = if shape.is_plain() { String::new() } else { format!(", {} {}", shape.terrain, shape.symmetry) };
        let seed =
            soup.map(|soup| format!("{shape}, density {}, seed {}", soup.density, soup.seed)).unwrap_or_default();
        let grid = if engine == EngineKind::HashLife { "open plane on HashLife".to_owned() } else { grid.to_string() };
        let fate = fate.map(|fate| format!(" ({fate})")).unwrap_or_default();
        print_beside(
            self.beside.as_ref().or(self.output.as_ref()),
            &format!(
                "Generation {}: population {}{fate}\n{grid}, {}{seed}; stepped in {:.3} s",
                grouped(report.generation),
                grouped(population),
                printable(&report.rule),
                report.seconds,
            ),
        )
    }
}

/// `ash.rle.gz` gives `ash.partial.rle.gz`.
fn partial_path(path: &Path) -> PathBuf {
    let unpacked = if names_gzip(path) { path.with_extension("") } else { path.to_owned() };
    let partial = unpacked.with_extension("partial").with_added_extension(unpacked.extension().unwrap_or_default());
    if names_gzip(path) { partial.with_added_extension("gz") } else { partial }
}
