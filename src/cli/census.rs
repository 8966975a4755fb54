//! `census`: counts the objects of a world.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::args::{GpuArgs, csv_output};
use super::console::{check_paths, note, print_beside};
use super::headless::Headless;
use super::progress::{saving, with_progress};
use super::run::advance;
use super::world_source::WorldSource;
use crate::analysis::{Census, check_census_rule, take_census};
use crate::export::save_census;
use crate::journal::Opening;
use crate::support::{Watch, counted, grouped};

/// With `--until-settled` and no `--generations`, a world is run for this long at most.
const USUAL_LIMIT: u64 = 1_000_000;
/// The steps before the first census. Each later one comes after as many again as have been taken.
const FIRST_LOOK: u64 = 2400;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// How many steps to take first [default: 0, or up to 1000000 with --until-settled]
    #[arg(long, short, value_name = "N")]
    generations: Option<u64>,
    /// Step only until the world is dead or periodic, or all of it has become objects
    #[arg(long)]
    until_settled: bool,
    /// Write a CSV row for each kind of object
    #[arg(long, short, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: WorldSource,
}

pub(super) fn census(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let output = args.output.as_deref().map(csv_output).transpose()?;
    let (first, reading) = args.source.first_change(gpu)?;
    check_paths(&reading.inputs, &output)?;
    first.rule().map_or(Ok(()), check_census_rule)?;
    let mut run = Headless::new(gpu)?;
    run.open(Opening::New(first, None))?;
    let (census, seconds) = if args.until_settled {
        with_progress("Stepping", |watch| count_once_settled(&mut run, args.generations.unwrap_or(USUAL_LIMIT), watch))?
    } else {
        with_progress("Stepping", |watch| advance(&mut run, args.generations.unwrap_or(0), false, watch))?;
        with_progress("Counting", |watch| timed_census(&mut run, watch))?
    };
    if let Some(output) = &output {
        saving(output, |watch| save_census(output, &census, watch))?;
    }
    let world = run.world();
    let seed = world.history().soup().map(|soup| soup.seed);
    let text = if args.json {
        let Census { generation, population, unsettled_cells, .. } = &census;
        let rule = world.info().rule;
        let objects: Vec<_> = census.rows().collect();
        json!({ "generation": generation, "population": population, "unsettled_cells": unsettled_cells, "rule": rule.to_string(), "seed": seed, "seconds": seconds, "objects": objects }).to_string()
    } else {
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        format!("{}{}{seed}; counted in {seconds:.3} s", table(&census), summary(&census))
    };
    print_beside(output.as_ref(), &text)
}

/// A census, and the seconds that it took.
fn timed_census(run: &mut Headless, watch: Watch) -> Result<(Census, f64)> {
    run.surviving(watch, |session| {
        let started = Instant::now();
        Ok((take_census(session.world.cells(), None, watch)?, started.elapsed().as_secs_f64()))
    })
}

/// Steps until the world has settled, and takes its census. Ships keep a world from ever repeating. So it also counts
/// as settled once it is all objects, none is heading for another, and they have lasted as long as a ship takes to come
/// round.
fn count_once_settled(run: &mut Headless, limit: u64, watch: Watch) -> Result<(Census, f64)> {
    let mut done = 0;
    let mut first_seen = (Vec::new(), 0);
    loop {
        let steps = done.max(FIRST_LOOK).min(limit - done);
        let fate = advance(run, steps, true, &|part| watch((done as f64 + part * steps as f64) / limit.max(1) as f64))?;
        done += steps;
        let watch: Watch = &|_| watch(done as f64 / limit.max(1) as f64);
        let (census, seconds) = timed_census(run, watch)?;
        let objects = Vec::from_iter(census.kinds.iter().map(|kind| (kind.apgcode.clone(), kind.count)));
        if objects != first_seen.0 || census.unsettled_cells > 0 {
            first_seen = (objects, done);
        }
        let lasted = done - first_seen.1;
        if fate.is_some()
            || census.time_to_be_sure(run.world().info().grid, lasted, watch)?.is_some_and(|time| time <= lasted)
        {
            return Ok((census, seconds));
        } else if done == limit {
            note("note: The world was not seen to settle within that many generations.");
            return Ok((census, seconds));
        }
    }
}

fn table(census: &Census) -> String {
    let line = |count: &str, name: &str, place: &str, apgcode: &str| {
        format!("{count:>12}  {name:26}  {place:>15}  {apgcode}\n")
    };
    let rows = census.kinds.iter().map(|kind| {
        line(
            &grouped(kind.count),
            kind.name.unwrap_or_default(),
            &format!("{},{}", kind.places[0].x, kind.places[0].y),
            &kind.apgcode,
        )
    });
    if census.kinds.is_empty() {
        String::new()
    } else {
        line("Count", "Name", "One is at", "apgcode") + &rows.collect::<String>() + "\n"
    }
}

fn summary(census: &Census) -> String {
    format!(
        "Generation {}: {} of {}\nPopulation {}, of which {} unsettled",
        grouped(census.generation),
        counted(census.objects, "object"),
        counted(census.kinds.len() as u64, "kind"),
        grouped(census.population),
        grouped(census.unsettled_cells)
    )
}
