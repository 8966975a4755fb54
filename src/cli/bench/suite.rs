//! `bench --suite`: every size that fits beside two baselines, as one table.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::report::figure;
use super::tutorial::Tutorial;
use super::{Args, measure_all};
use crate::cli::args::GpuArgs;
use crate::cli::console::{note, print};
use crate::cli::progress::with_progress;
use crate::cli::world_source::WorldArgs;
use crate::engine::{Skipping, TextureEngine, TooLarge, Tuning};
use crate::export::{pattern_output, save_pattern};
use crate::gpu::{Gpu, Machine};
use crate::life::reference::Board;
use crate::life::{Density, Edges, GridSize, Rule};
use crate::support::Watch;
use crate::world::{Change, World};

const SIZES: [&str; 8] = ["256", "1024", "4096", "16384", "65521x65519", "65536", "262144", "524288"];
const BASELINE_SIZE: GridSize = GridSize::DEFAULT;
const GOLLY_GENERATIONS: u32 = 1000;

#[derive(Serialize)]
struct Row {
    kernel: String,
    size: GridSize,
    cell_updates_per_second: f64,
    generations_per_second: f64,
    fps: Option<f64>,
}

impl Row {
    fn new(kernel: &str, size: GridSize, generations_per_second: f64, fps: Option<f64>) -> Self {
        Self {
            kernel: kernel.to_owned(),
            size,
            cell_updates_per_second: generations_per_second * size.cells() as f64,
            generations_per_second,
            fps,
        }
    }
}

/// After an error or an interruption, it still prints the rows that it has.
pub(super) fn run(args: &Args, gpu_args: &GpuArgs, gpu: &Arc<Gpu>, tuning: Tuning) -> Result<()> {
    let (density, mut rows) = (args.source.world.density.unwrap_or(Density::nearest(0.5)), Vec::new());
    let soup = |size| {
        Ok(WorldArgs { size: Some(size), density: Some(density), ..args.source.world.clone() }.soup(gpu_args)?.0)
    };
    let outcome = measure_rows(args, gpu, Tuning { skipping: Skipping::Never, ..tuning }, soup, &mut rows);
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
    for size in SIZES {
        let size = size.parse()?;
        match with_progress("Measuring", |watch| measure_all(args, gpu, tuning, soup(size)?, watch)) {
            Ok((report, _)) => rows.push(Row::new(
                &format!("torus-life, {}", report.shape.kernel),
                size,
                report.generations_per_second,
                Some(report.fps),
            )),
            Err(error) if error.is::<TooLarge>() => note(&format!("note: Left out: {error}.")),
            Err(error) => return Err(error),
        }
        // Frees this grid before the next is allocated.
        gpu.wait(None)?;
    }

    with_progress("Measuring the baselines", |watch| -> Result<()> {
        let mut world = World::new(Box::new(TextureEngine::new(gpu.clone(), tuning)?));
        world.begin(soup(BASELINE_SIZE)?, watch)?;
        rows.push(Row::new("One cell per texel", BASELINE_SIZE, tutorial(gpu, &mut world, args.seconds, watch)?, None));
        let name = format!("Golly's QuickLife, unbounded, {GOLLY_GENERATIONS} generations");
        rows.extend(golly(&mut world, watch)?.map(|rate| Row::new(&name, BASELINE_SIZE, rate, None)));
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
        let (updates, fps) = (format!("{:.2e}", row.cell_updates_per_second), row.fps.map(figure).unwrap_or_default());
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

    let (started, mut rounds) = (Instant::now(), 0);
    while rounds == 0 || started.elapsed() < duration {
        watch(started.elapsed().div_duration_f64(duration))?;
        let more = (rounds / 8).clamp(1, 100);
        tutorial.step(more)?;
        rounds += more;
    }
    Ok(2.0 * f64::from(rounds) / started.elapsed().as_secs_f64())
}

/// `None` where bgolly is not installed. Its time to load the soup is taken off.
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
