//! `census`: counts the objects of a world.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::args::{Assumed, GpuArgs, WorldSource, csv_output};
use super::console::{note, print_beside};
use super::progress::with_progress;
use super::run::advance;
use crate::analysis::{Census, check_census_rule, take_census};
use crate::export::save_census;
use crate::journal::{Opening, Session};
use crate::support::{Watch, counted, grouped};

/// With `--until-settled` and no `--generations`, a world is run for this long at most.
const USUAL_LIMIT: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// How many steps to take first [default: 0, or up to 1000000 with --until-settled]
    #[arg(long, short, value_name = "N")]
    generations: Option<u64>,
    /// Step only until the world is dead or periodic, or all of it has become objects
    #[arg(long, visible_alias = "until-stable")]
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
    let (first, reading) = args.source.first_change(Assumed::by(gpu), &gpu.rules())?;
    let output = output.map(|output| output.sparing(reading.input.as_ref())).transpose()?;
    first.rule().map_or(Ok(()), check_census_rule)?;
    let mut session = gpu.session(&args.source.world)?;
    with_progress("Starting", |watch| session.open(Opening::New(first, None), watch))?;
    let generations = args.generations.unwrap_or(if args.until_settled { USUAL_LIMIT } else { 0 });
    if args.until_settled {
        if !with_progress("Stepping", |watch| advance_until_quiet(&mut session, generations, watch))? {
            note("note: The world was not seen to settle within that many generations.");
        }
    } else {
        with_progress("Stepping", |watch| advance(&mut session, generations, false, watch))?;
    }

    let (world, started) = (&mut session.world, Instant::now());
    let census = with_progress("Counting", |watch| take_census(world.cells(), None, watch))?;
    let seconds = started.elapsed().as_secs_f64();
    if let Some(output) = &output {
        with_progress("Saving", |watch| save_census(output, &census, watch))?;
    }
    let seed = world.history().soup().map(|soup| soup.seed);
    let text = if args.json {
        let (Census { generation, population, unsettled_cells, .. }, rule) = (&census, world.position().rule);
        let objects: Vec<_> = census.rows().collect();
        json!({ "generation": generation, "population": population, "unsettled_cells": unsettled_cells, "rule": rule.to_string(), "seed": seed, "seconds": seconds, "objects": objects }).to_string()
    } else {
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        format!("{}{}{seed}; counted in {seconds:.3} s", table(&census), summary(&census))
    };
    print_beside(output.as_ref(), &text)
}

/// Ships that fly on keep a world from ever repeating, so it also counts as settled once two censuses, far
/// apart, find the same objects and nothing else. Returns whether it has settled.
fn advance_until_quiet(session: &mut Session, limit: u64, watch: Watch) -> Result<bool> {
    let (mut done, mut earlier) = (0, None);
    while done < limit {
        let steps = done.max(2400).min(limit - done);
        if advance(session, steps, true, &|part| watch((done as f64 + part * steps as f64) / limit as f64))?.is_some() {
            return Ok(true);
        }
        done += steps;
        let census = take_census(session.world.cells(), None, &|_| watch(done as f64 / limit as f64))?;
        let found = (census.unsettled_cells == 0)
            .then(|| census.kinds.into_iter().map(|kind| (kind.apgcode, kind.count)).collect::<Vec<_>>());
        if found.is_some() && found == earlier {
            return Ok(true);
        }
        earlier = found;
    }
    Ok(false)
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
