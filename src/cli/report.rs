//! How `run` and `replay` save a world and describe it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::console::{note, print_beside, usage};
use super::progress::with_progress;
use crate::analysis::Fate;
use crate::export::save_pattern;
use crate::formats::{check_holds_states, pattern_format};
use crate::life::{Edges, Generation, Rule};
use crate::support::{Input, Output, grouped, is_same_file};
use crate::world::World;

#[derive(clap::Args)]
#[group(id = "report")]
pub(super) struct Args {
    /// Save the world: .rle, .cells or .lif, each also with .gz, or - for RLE on standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    generation: Generation,
    population: u64,
    width: u32,
    height: u32,
    edges: Edges,
    rule: Rule,
    seed: Option<u64>,
    density: Option<f64>,
    seconds: f64,
    period: Option<u64>,
}

/// Where a finished world goes.
pub(super) struct Delivery {
    output: Option<Output>,
    json: bool,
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
        Ok(Delivery { output: self.output.as_deref().map(output).transpose()?, json: self.json })
    }
}

impl Delivery {
    pub fn sparing(self, input: Option<&Input>) -> Result<Self> {
        Ok(Self { output: self.output.map(|output| output.sparing(input)).transpose()?, ..self })
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        self.output.as_ref().map_or(Ok(()), |output| check_holds_states(output.format(), rule))
    }

    pub fn deliver(&self, world: &mut World, stepping: Duration, fate: Option<Fate>) -> Result<()> {
        let population = with_progress("Counting", |watch| world.cells().count(None, watch))?.population;
        if let Some(output) = &self.output
            && let Some(loss) = with_progress("Saving", |watch| save_pattern(world, output, None, watch))?
        {
            note(&format!("note: {loss}"));
        }

        let (grid, soup) = (world.details().extent, world.history().soup());
        let report = Report {
            generation: world.generation(),
            population,
            width: grid.size.width(),
            height: grid.size.height(),
            edges: grid.edges,
            rule: world.position().rule,
            seed: soup.map(|soup| soup.seed),
            density: soup.map(|soup| soup.density.fraction()),
            seconds: stepping.as_secs_f64(),
            period: fate.map(Fate::period),
        };
        if self.json {
            return print_beside(self.output.as_ref(), &serde_json::to_string(&report)?);
        }
        let seed = soup.map(|soup| format!(", density {}, seed {}", soup.density, soup.seed)).unwrap_or_default();
        let fate = fate.map(|fate| format!(" ({fate})")).unwrap_or_default();
        print_beside(
            self.output.as_ref(),
            &format!(
                "Generation {}: population {}{fate}\n{grid}, {}{seed}; stepped in {:.3} s",
                grouped(report.generation),
                grouped(population),
                report.rule,
                report.seconds,
            ),
        )
    }
}
