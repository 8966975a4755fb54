//! `sweep`: runs soups across densities and seeds.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::args::{GpuArgs, csv_output, parse};
use super::console::{check_paths, print_beside, usage};
use super::headless::Headless;
use super::progress::with_progress;
use super::run::advance;
use super::sweep_plot::plot;
use super::world_source::WorldArgs;
use crate::analysis::Fate;
use crate::engine::{Count, WorldInfo};
use crate::journal::Opening;
use crate::life::{Density, LAST_GENERATION, Soup};
use crate::support::{FileFormat, Output, ReaderLeft, Watch, counted, grouped, printable, quoted};
use crate::world::Change;

const MAX_RUNS: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The densities, with both ends included, as 0.1:0.9:0.05 or 10%:90%:5%
    #[arg(long, value_name = "FROM:TO:STEP", value_parser = parse::<Densities>, conflicts_with = "density")]
    densities: Densities,
    /// Soups at each density; their seeds count up from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    repeats: u64,
    /// The steps that each soup takes
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(..=LAST_GENERATION))]
    generations: u64,
    /// Stop each soup early, at the first generation from which it is dead or periodic
    #[arg(long)]
    until_settled: bool,
    /// The CSV, which gets a row as each soup finishes
    #[arg(long, short, value_name = "FILE.csv")]
    output: PathBuf,
    /// Draw the mean final density, with its standard error, against the starting one
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Clone)]
struct Densities(Vec<Density>);

impl std::str::FromStr for Densities {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split(':').map(str::parse).collect::<Result<Vec<Density>>>()?;
        let [from, to, step] =
            parts.try_into().ok().with_context(|| format!("{} should be like 0.1:0.9:0.05", quoted(text)))?;
        ensure!(from <= to, "the densities run from {from} down to {to}; put the lower first");
        ensure!(step > Density::EMPTY, "the step between densities must be at least 0.000001");
        Ok(Self(from.through(to, step).collect()))
    }
}

#[derive(Serialize)]
struct Row {
    density: Density,
    seed: u64,
    generation: u64,
    population: u128,
    /// `None` for an endless world.
    final_density: Option<f64>,
    period: Option<u64>,
}

pub(super) fn sweep(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let runs = args.densities.0.len() as u64 * args.repeats;
    if runs > MAX_RUNS {
        return Err(usage(format!("{} soups are more than the limit of {}", grouped(runs), grouped(MAX_RUNS))));
    }
    let (first, reading) = args.world.soup(gpu)?;
    let output = csv_output(&args.output)?;
    let svg_output =
        |path: &Path| FileFormat::Svg.check_name(path).map_err(usage).and_then(|()| Output::new(path, FileFormat::Svg));
    let picture = args.plot.as_deref().map(svg_output).transpose()?;
    check_paths(&reading.inputs, [&output].into_iter().chain(&picture))?;
    let mut run = Headless::new(gpu)?;
    let first_seed = args.world.seed.unwrap_or_else(Soup::random_seed);
    let soups = args
        .densities
        .0
        .iter()
        .flat_map(|&density| (0..args.repeats).map(move |repeat| (density, first_seed.wrapping_add(repeat))));

    with_progress("Sweeping", |watch| {
        let done_so_far = Cell::new(0.0);
        let waiting: Watch = &|_| watch(done_so_far.get());
        let mut records = output.in_records(waiting);
        let mut results = Vec::new();
        for ((density, seed), done) in soups.zip(0u64..) {
            done_so_far.set(done as f64 / runs as f64);
            let row = run_soup(args, &mut run, first.clone(), Soup { seed, density }, &|fraction| {
                watch((done as f64 + fraction) / runs as f64)
            });
            row.inspect(|row| results.push([density.fraction(), row.final_density.unwrap_or(row.population as f64)]))
                .and_then(|row| records.add(&csv_record(&row, done == 0)?))
                .with_context(|| format!("stopped after {done} of {runs} soups"))?;
            if picture.is_none() && !records.has_reader() {
                return Err(ReaderLeft.into());
            }
        }
        if let Some(picture) = &picture {
            let WorldInfo { grid, rule, .. } = run.world().info();
            let title = format!(
                "{rule} on a {grid}: {} of {} at each density",
                counted(args.repeats, "soup"),
                counted(args.generations, "generation")
            );
            let svg = plot(&printable(&title), if grid.can_grow() { "population" } else { "density" }, &results)?;
            picture.write(waiting, |out| Ok(out.write_all(svg.as_bytes())?))?;
        }
        let name = printable(&args.output.to_string_lossy());
        print_beside(
            picture.as_ref().filter(|picture| picture.is_standard_output()).or(Some(&output)),
            &format!("Wrote {} rows to {name}", grouped(runs)),
        )
    })
}

fn run_soup(
    args: &Args,
    run: &mut Headless,
    mut first: Change,
    Soup { seed, density }: Soup,
    watch: Watch,
) -> Result<Row> {
    if let Change::Soup { soup, .. } = &mut first {
        *soup = Soup { seed, density };
    }
    run.surviving(watch, |session| session.open(Opening::New(first.clone(), None), &|_| watch(0.0)))?;
    let period = advance(run, args.generations, args.until_settled, watch)?.map(Fate::period);
    let Count { generation, population, .. } =
        run.surviving(watch, |session| session.world.cells().count(None, &|_| watch(1.0)))?;
    let grid = run.world().info().grid;
    let final_density = (!grid.can_grow()).then(|| population as f64 / grid.size.cells() as f64);
    Ok(Row { density, seed, generation, population, final_density, period })
}

fn csv_record(row: &Row, has_header: bool) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().has_headers(has_header).from_writer(Vec::new());
    csv.serialize(row)?;
    Ok(csv.into_inner()?)
}
