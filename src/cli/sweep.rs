//! `sweep`: runs soups across densities and seeds.

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::args::{Assumed, GpuArgs, WorldArgs, csv_output, parse};
use super::console::{print_beside, usage};
use super::progress::with_progress;
use super::run;
use super::sweep_plot::plot;
use crate::analysis::Fate;
use crate::engine::Count;
use crate::engine::Position;
use crate::journal::{Opening, Session};
use crate::life::{Density, LAST_GENERATION, Soup};
use crate::support::FileFormat;
use crate::support::Output;
use crate::support::counted;
use crate::support::{Watch, grouped, printable, quoted};
use crate::world::Change;

const MOST_RUNS: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// The densities, with both ends included, as 0.1:0.9:0.05 or 10%:90%:5%
    #[arg(long, value_name = "FROM:TO:STEP", value_parser = parse::<Densities>, conflicts_with = "density")]
    densities: Densities,
    /// Soups at each density; their seeds count up from --seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=MOST_RUNS))]
    repeats: u64,
    /// The steps that each soup takes
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u64).range(..=LAST_GENERATION))]
    generations: u64,
    /// Stop each soup early, at the first generation from which it is dead or periodic
    #[arg(long, visible_alias = "until-stable")]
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
    final_density: f64,
    period: Option<u64>,
}

pub(super) fn sweep(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let runs = args.densities.0.len() as u64 * args.repeats;
    if runs > MOST_RUNS {
        return Err(usage(format!("{} soups are more than the limit of {}", grouped(runs), grouped(MOST_RUNS))));
    }
    let first = args.world.soup(Assumed::by(gpu), &gpu.rules())?;
    let output = csv_output(&args.output)?;
    let picture = args
        .plot
        .as_deref()
        .map(|path| {
            if path == args.output {
                return Err(usage("the plot would go to the same place as the table; give it another name"));
            }
            FileFormat::Svg.check_name(path).map_err(usage)?;
            Output::new(path, FileFormat::Svg)
        })
        .transpose()?;
    let (mut session, first_seed) = (gpu.session(&args.world)?, args.world.seed.unwrap_or_else(Soup::random_seed));
    let soups = args
        .densities
        .0
        .iter()
        .flat_map(|&density| (0..args.repeats).map(move |repeat| (density, first_seed.wrapping_add(repeat))));

    with_progress("Sweeping", |watch| {
        let done_so_far = Cell::new(0.0);
        let waiting: Watch = &|_| watch(done_so_far.get());
        let (mut records, mut densities) = (output.in_records(waiting), Vec::new());
        for ((density, seed), done) in soups.zip(0u64..) {
            done_so_far.set(done as f64 / runs as f64);
            let row = run_soup(args, &mut session, first.clone(), Soup { seed, density }, &|fraction| {
                watch((done as f64 + fraction) / runs as f64)
            });
            row.inspect(|row| densities.push([density.fraction(), row.final_density]))
                .and_then(|row| records.add(&csv_record(&row, done == 0)?))
                .with_context(|| format!("stopped after {done} of {runs} soups"))?;
        }
        if let Some(picture) = &picture {
            let Position { grid, rule, .. } = session.world.position();
            let title = format!(
                "{rule} on a {grid}: {} of {} at each density",
                counted(args.repeats, "soup"),
                counted(args.generations, "generation")
            );
            picture.write(waiting, |out| Ok(out.write_all(plot(&printable(&title), &densities)?.as_bytes())?))?;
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
    session: &mut Session,
    mut first: Change,
    Soup { seed, density }: Soup,
    watch: Watch,
) -> Result<Row> {
    if let Change::Soup { soup, .. } = &mut first {
        *soup = Soup { seed, density };
    }
    session.open(Opening::New(first, None), &|_| watch(0.0))?;
    let period = run::advance(session, args.generations, args.until_settled, watch)?.map(Fate::period);
    let Count { generation, population, .. } = session.world.cells().count(None, &|_| watch(1.0))?;
    let final_density = population as f64 / session.world.details().extent.size.cells() as f64;
    Ok(Row { density, seed, generation, population, final_density, period })
}

fn csv_record(row: &Row, has_header: bool) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().has_headers(has_header).from_writer(Vec::new());
    csv.serialize(row)?;
    Ok(csv.into_inner()?)
}
