//! `sweep`: runs soups across densities and seeds.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::args::{GpuArgs, WorldArgs, parse};
use super::progress::with_progress;
use super::{print, run, usage};
use crate::analysis::Fate;
use crate::journal::{Opening, Session};
use crate::life::{Density, LAST_GENERATION, Soup};
use crate::support::{Watch, check_folder, grouped, quoted, write_atomically};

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
    #[arg(long)]
    until_stable: bool,
    /// The CSV, which gets a row as each soup finishes
    #[arg(long, short, value_name = "FILE.csv")]
    output: PathBuf,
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
    population: u64,
    final_density: f64,
    period: Option<u64>,
}

pub(super) fn sweep(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let runs = args.densities.0.len() as u64 * args.repeats;
    if runs > MOST_RUNS {
        return Err(usage(format!("{} soups are more than the limit of {}", grouped(runs), grouped(MOST_RUNS))));
    }
    args.world.soup()?;
    check_folder(&args.output)?;
    let (mut session, first_seed) = (gpu.session()?, args.world.seed.unwrap_or_else(Soup::random_seed));
    let soups = args
        .densities
        .0
        .iter()
        .flat_map(|&density| (0..args.repeats).map(move |repeat| (density, first_seed.wrapping_add(repeat))));

    with_progress("Sweeping", |watch| {
        for ((density, seed), done) in soups.zip(0u64..) {
            let attempt = |session: &mut Session| -> Result<()> {
                let watch: Watch = &|fraction| watch((done as f64 + fraction) / runs as f64);
                let soup = WorldArgs { density: Some(density), seed: Some(seed), ..args.world }.soup()?;
                session.open(Opening::New(soup, None), &|_| watch(0.0))?;
                let period = run::advance(session, args.generations, args.until_stable, watch)?.map(Fate::period);
                let count = session.world.cells().count(None, &|_| watch(1.0))?;
                let final_density = count.population as f64 / session.world.details().extent.size.cells() as f64;
                add_row(
                    args,
                    &Row {
                        density,
                        seed,
                        generation: count.generation,
                        population: count.population,
                        final_density,
                        period,
                    },
                    done == 0,
                )
            };
            attempt(&mut session).with_context(|| format!("stopped after {done} of {runs} soups"))?;
        }
        print(&format!("Wrote {} rows to {}", grouped(runs), args.output.display()))
    })
}

/// Each row goes out in one write, so that the file is whole whenever the sweep ends.
fn add_row(args: &Args, row: &Row, is_first: bool) -> Result<()> {
    let mut csv = csv::WriterBuilder::new().has_headers(is_first).from_writer(Vec::new());
    csv.serialize(row)?;
    let bytes = csv.into_inner()?;
    if is_first {
        return write_atomically(&args.output, |file| Ok(file.write_all(&bytes)?));
    }
    let append = || {
        let mut file = std::fs::File::options().append(true).open(&args.output)?;
        let length = file.metadata()?.len();
        file.write_all(&bytes).or_else(|error| file.set_len(length).and(Err(error)))
    };
    append().with_context(|| format!("cannot write {}", args.output.display()))
}
