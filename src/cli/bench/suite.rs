//! `bench --suite`: every size that fits beside two baselines, as one table.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Args;
use super::tutorial::Tutorial;
use crate::app::{Row, STANDARD_DENSITY, Suite, measure_frames, shape_records};
use crate::cli::args::GpuArgs;
use crate::cli::console::{note, print};
use crate::cli::progress::with_progress;
use crate::cli::world_source::WorldArgs;
use crate::engine::{EngineSettings, TextureEngine, TooLarge, Tuning};
use crate::export::{pattern_output, save_pattern};
use crate::gpu::{Gpu, Machine};
use crate::life::reference::Board;
use crate::life::{Density, Edges, GridSize, Rule};
use crate::support::{Watch, figure};
use crate::world::{Change, World};

const BASELINE_SIZE: GridSize = GridSize::DEFAULT;
const GOLLY_GENERATIONS: u32 = 1000;

/// Runs the suite. After an error or an interruption, it still prints the rows that it has.
pub(super) fn run(args: &Args, gpu_args: &GpuArgs, gpu: &Arc<Gpu>, tuning: Tuning) -> Result<()> {
    let density = args.source.world.density.unwrap_or(Density::nearest(STANDARD_DENSITY));
    let mut rows = Vec::new();
    let soup = |size| {
        Ok(WorldArgs { size: Some(size), density: Some(density), ..args.source.world.clone() }.soup(gpu_args)?.0)
    };
    let outcome = measure_rows(args, gpu, tuning, soup, &mut rows);
    if !rows.is_empty() {
        print_rows(&Machine::of(&gpu.info), density, &rows, args.json)?;
    }
    outcome
}

fn measure_rows(
    args: &Args,
    gpu: &Arc<Gpu>,
    tuning: Tuning,
    soup: impl Fn(GridSize) -> Result<Change>,
    rows: &mut Vec<Row>,
) -> Result<()> {
    let engines = EngineSettings { tuning, shape_records: Some(shape_records), ..EngineSettings::default() };
    let suite = Suite { gpu: gpu.clone(), engines, duration: args.seconds, measure_frames };
    for size in Suite::sizes() {
        match with_progress("Measuring", |watch| suite.measure(&soup(size)?, &|_| (), watch)) {
            Ok(row) => rows.push(row),
            Err(error) if error.is::<TooLarge>() => note(&format!("note: Left out: {error}.")),
            Err(error) => return Err(error),
        }
    }

    with_progress("Measuring the baselines", |watch| -> Result<()> {
        let mut world = World::new(Box::new(TextureEngine::new(gpu.clone(), tuning)?));
        world.begin(soup(BASELINE_SIZE)?, watch)?;
        rows.push(Row::of_stepping(
            "One cell per texel",
            BASELINE_SIZE,
            tutorial(gpu, &mut world, args.seconds, watch)?,
        ));
        let name = format!("Golly's QuickLife, unbounded, {GOLLY_GENERATIONS} generations");
        rows.extend(golly(&mut world, watch)?.map(|rate| Row::of_stepping(&name, BASELINE_SIZE, rate)));
        Ok(())
    })
}

fn print_rows(machine: &Machine, density: Density, rows: &[Row], as_json: bool) -> Result<()> {
    if as_json {
        let mut json = serde_json::to_value(machine)?;
        json["rows"] = serde_json::to_value(rows)?;
        return print(&json.to_string());
    }
    print(&format!("{machine}: dense stepping of a soup of density {density}\n"))?;
    let line = |cells: [&str; 5]| {
        print(&format!(
            "| {:46} | {:>13} | {:>14} | {:>13} | {:>12} |",
            cells[0], cells[1], cells[2], cells[3], cells[4]
        ))
    };
    line(["Kernel", "Grid", "Cell updates/s", "Generations/s", "FPS at 1080p"])?;
    line(["---", "--:", "--:", "--:", "--:"])?;
    rows.iter().try_for_each(|row| {
        let updates = format!("{:.2e}", row.cell_updates_per_second);
        let fps = row.fps.map(figure).unwrap_or_default();
        line([&row.kernel, &row.size.to_string(), &updates, &figure(row.generations_per_second), &fps])
    })
}

fn tutorial(gpu: &Arc<Gpu>, world: &mut World, duration: Duration, watch: Watch) -> Result<f64> {
    let rect = world.details().extent.rect();
    let board = Board::filling(rect, &world.cells().pattern(rect, watch)?);
    let tutorial = Tutorial::new(gpu, &board)?;
    tutorial.step(1)?;
    ensure!(
        tutorial.board()? == board.advance(Rule::life(), Edges::Wrap, 0, 2),
        "the tutorial kernel differs from the reference stepper"
    );

    let started = Instant::now();
    let mut rounds = 0;
    while rounds == 0 || started.elapsed() < duration {
        watch(started.elapsed().div_duration_f64(duration))?;
        let more = (rounds / 8).clamp(1, 100);
        tutorial.step(more)?;
        rounds += more;
    }
    Ok(2.0 * f64::from(rounds) / started.elapsed().as_secs_f64())
}

/// The generations a second of bgolly, without its time to load the soup. `None` if it is not installed.
fn golly(world: &mut World, watch: Watch) -> Result<Option<f64>> {
    let folder = tempfile::tempdir()?;
    let soup = folder.path().join("soup.rle");
    save_pattern(world, &pattern_output(&soup)?, Some(world.details().extent.rect()), watch)?;
    let seconds = |generations: u32| {
        let started = Instant::now();
        let status = Command::new("bgolly")
            .args(["-q", "-q", "-m", &generations.to_string()])
            .arg(&soup)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        status.is_ok_and(|status| status.success()).then(|| started.elapsed().as_secs_f64())
    };
    let stepping = seconds(0).and_then(|loading| Some(seconds(GOLLY_GENERATIONS)? - loading));
    watch(1.0)?;
    if stepping.is_none() {
        note("note: bgolly did not run, so Golly is left out.");
    }
    Ok(stepping.map(|seconds| f64::from(GOLLY_GENERATIONS) / seconds))
}
