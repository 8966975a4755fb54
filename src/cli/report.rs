//! How `run` and `replay` save a world and describe it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::console::{check_paths, note, print_beside, usage};
use super::headless::Headless;
use super::progress::{finishing_up, saving};
use crate::analysis::Fate;
use crate::engine::{Details, EngineKind};
use crate::export::save_pattern;
use crate::formats::{check_holds_states, pattern_format};
use crate::life::{Edges, Generation, Rule, Symmetry};
use crate::support::{FileFormat, Input, Output, ReaderLeft, grouped, is_stream, names_gzip, printable};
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
    json: bool,
    /// Another output that has taken standard output.
    beside: Option<Output>,
}

impl Args {
    /// Checks the output now, so that no work is done whose result could not be saved.
    pub fn delivery(&self) -> Result<Delivery> {
        let output = |path: &Path| Output::new(path, pattern_format(path).map_err(usage)?);
        Ok(Delivery { output: self.output.as_deref().map(output).transpose()?, json: self.json, beside: None })
    }
}

impl Delivery {
    /// Checks the output against the other files of the command, which may write a table too.
    pub fn among(self, inputs: &[Input], table: Option<&Output>) -> Result<Self> {
        check_paths(inputs, self.output.iter().chain(table))?;
        Ok(Self { beside: table.filter(|table| table.is_standard_output()).cloned(), ..self })
    }

    pub fn saves(&self) -> bool {
        self.output.is_some()
    }

    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        self.output.as_ref().map_or(Ok(()), |output| check_holds_states(output.format(), rule))
    }

    /// Saves what a run has reached beside the output. Returns the error, with a note of where that is.
    pub fn stopped(&self, run: &mut Headless, error: anyhow::Error) -> anyhow::Error {
        if error.is::<ReaderLeft>() {
            return error;
        }
        let stop = format!("stopped at generation {}: {error:#}", grouped(run.world().generation()));
        let formats = self.output.iter().map(Output::format).chain([FileFormat::Macrocell]);
        self.with_partial_file(run, &stop, formats)
    }

    fn with_partial_file(
        &self,
        run: &mut Headless,
        error: &str,
        formats: impl IntoIterator<Item = FileFormat>,
    ) -> anyhow::Error {
        let Some(output) = &self.output else { return anyhow!("{error}") };
        keep_beside(output, run.world(), error, formats)
    }

    pub fn deliver(&self, run: &mut Headless, stepping: Duration, fate: Option<Fate>) -> Result<()> {
        if let Some(output) = &self.output {
            match saving(output, |watch| {
                run.surviving(watch, |session| save_pattern(&mut session.world, output, None, watch))
            }) {
                Ok(loss) => {
                    if let Some(loss) = loss {
                        note(&format!("note: {loss}"));
                    }
                }
                Err(error) if is_stream(output.path()) => return Err(error),
                Err(error) => return Err(self.with_partial_file(run, &format!("{error:#}"), [FileFormat::Macrocell])),
            }
        }

        let count =
            finishing_up("Counting", |watch| run.surviving(watch, |session| session.world.cells().count(None, watch)));
        let population = count?.population;
        let world = run.world();
        let Details { extent: grid, area, engine, .. } = world.details();
        let soup = world.history().soup();
        let shape = world.history().soup_shape();
        let report = Report {
            generation: world.generation(),
            population,
            width: area.width,
            height: area.height,
            edges: grid.edges,
            rule: world.info().rule.to_string(),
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
        let grid = match engine {
            EngineKind::Gpu => grid.to_string(),
            EngineKind::Cpu if grid.is_open() => "open plane on the CPU".to_owned(),
            EngineKind::Cpu => format!("{grid} on the CPU"),
            EngineKind::HashLife => "open plane on HashLife".to_owned(),
        };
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

/// Saves a world beside an output, in the first of `formats` that works. Returns `error` with a note of where it is.
/// Callers put macrocell last, because it holds any world.
pub(super) fn keep_beside(
    output: &Output,
    world: &mut World,
    error: &str,
    formats: impl IntoIterator<Item = FileFormat>,
) -> anyhow::Error {
    if is_stream(output.path()) {
        return anyhow!("{error}");
    }
    let mut failure = String::new();
    for format in formats {
        let named =
            if format == output.format() { output.path() } else { &without_gzip(output.path()).with_extension("mc") };
        let path = free_partial_path(named);
        let saved = finishing_up("Saving what was reached (Ctrl+C gives up)", |watch| {
            save_pattern(world, &Output::new(&path, format)?, None, watch)
        });
        match saved {
            Ok(_) => return anyhow!("{error}; that generation is saved as {}", path.display()),
            Err(unsaved) => failure = format!("{unsaved:#}"),
        }
    }
    // A device that has failed gives the same reason for both.
    if error.contains(&failure) { anyhow!("{error}; nothing could be saved") } else { anyhow!("{error}; {failure}") }
}

fn without_gzip(path: &Path) -> PathBuf {
    if names_gzip(path) { path.with_extension("") } else { path.to_owned() }
}

/// `ash.rle.gz` gives `ash.partial.rle.gz`, or `ash.partial-2.rle.gz` if that is there: it may be all that is left of
/// another run.
fn free_partial_path(path: &Path) -> PathBuf {
    let unpacked = without_gzip(path);
    let numbered = |number: u32| {
        let mark = if number == 1 { "partial".to_owned() } else { format!("partial-{number}") };
        let partial = unpacked.with_extension(mark).with_added_extension(unpacked.extension().unwrap_or_default());
        if names_gzip(path) { partial.with_added_extension("gz") } else { partial }
    };
    (1..).map(numbered).find(|path| path.symlink_metadata().is_err()).expect("some name is free")
}
