//! `bench`: measures stepping and whole frames, and reports only once the cells have been checked.

mod measure;
mod suite;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::args::{GpuArgs, WorldSource, csv_output};
use super::console::{print_beside, usage};
use super::progress::with_progress;
use crate::analysis::{Recording, Summary, verify};
use crate::engine::{Kernel, Preference, Shape, Skipping, TextureEngine, Tuning};
use crate::export::save_csv;
use crate::gpu::Gpu;
use crate::journal::{Opening, Session};
use crate::life::Rule;
use crate::support::{Watch, byte_size, grouped, quoted};
use crate::world::{Change, Command};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// How long each measurement lasts
    #[arg(long, value_name = "S", default_value = "3", value_parser = seconds)]
    seconds: Duration,
    /// Write a CSV row for each frame
    #[arg(long, short, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Age the world by N steps first, which matters only to skipping
    #[arg(long, short, value_name = "N", default_value_t = 0)]
    generations: u64,
    /// Also measure what the journal and keyframes cost, and how long a step back takes
    #[arg(long)]
    rewind: bool,
    /// Measure every size that fits, the tutorial kernel and bgolly, and print one table
    #[arg(long, conflicts_with_all = ["file", "size", "rule", "edges", "output", "generations", "rewind"])]
    suite: bool,
    /// Override the generations in a pass
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Tuning::DEEPEST)))]
    depth: Option<u32>,
    /// Override the rows that one invocation writes
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..=i64::from(Tuning::TALLEST_STRIP)))]
    strip: Option<u32>,
    /// Override the invocations in a workgroup
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workgroup: Option<u32>,
    #[command(flatten)]
    source: WorldSource,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 3600.0);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("{} is not a number of seconds above 0 and up to 3600", quoted(text)))
}

#[derive(Serialize)]
struct Report {
    adapter: String,
    backend: &'static str,
    width: u32,
    height: u32,
    rule: Rule,
    seed: Option<u64>,
    kernel: Kernel,
    depth: u32,
    strip_rows: u32,
    workgroup: u32,
    /// A mismatch is an error, so a report always has this.
    verified: bool,
    cells_verified: u64,
    cell_updates_per_second: f64,
    generations_per_second: f64,
    gpu_memory_bytes: Option<u64>,
    frames: usize,
    fps: f64,
    fps_1_percent_low: f64,
    frame_ms_p50: f64,
    frame_ms_p99: f64,
    generations_per_second_while_drawing: f64,
    skipping_generations_per_second: Option<f64>,
    skipping_awake_share: Option<f64>,
    #[serde(flatten)]
    rewind: Option<measure::Rewind>,
}

pub(super) fn bench(args: Args, gpu_args: &GpuArgs) -> Result<()> {
    let output = args.output.as_deref().map(csv_output).transpose()?;
    let (first, reading) = args.source.first_change()?;
    let output = output.map(|output| output.sparing(reading.input.as_ref())).transpose()?;
    let tuning = Tuning { depth: args.depth, strip_rows: args.strip, workgroup: args.workgroup, ..gpu_args.tuning() };
    let gpu = Gpu::headless(&gpu_args.choice())?;
    if args.suite {
        return suite::run(&args, &gpu, tuning);
    }
    let engine = TextureEngine::new(gpu.clone(), tuning).map_err(usage)?;
    let (report, recording) =
        with_progress("Measuring", |watch| measure_all(&args, &gpu, engine, first, tuning.skipping, watch))?;
    if let Some(output) = &output {
        with_progress("Saving", |watch| save_csv(output, recording.frames(), watch))?;
    }
    print_beside(output.as_ref(), &if args.json { serde_json::to_string(&report)? } else { table(&report) })
}

fn measure_all(
    args: &Args,
    gpu: &Arc<Gpu>,
    engine: TextureEngine,
    first: Change,
    skipping: Skipping,
    watch: Watch,
) -> Result<(Report, Recording)> {
    let part = |number: f64| move |fraction: f64| watch((number + fraction) / 4.0);
    let mut session = Session::new(Box::new(engine));
    session.world.set_keyframe_budget(0);
    session.open(Opening::New(first.clone(), None), &part(0.0))?;
    let world = &mut session.world;
    world.apply(Command::Advance(args.generations), &part(0.0))?;

    world.prefer(Preference::Skipping(Skipping::Never));
    let mut cells_verified = verify(world, &|_| watch(0.25))?;
    let generations_per_second = measure::stepping(world, args.seconds, &part(1.0))?;
    let (size, gpu_memory_bytes) = (world.details().extent.size, gpu.allocated_bytes());
    cells_verified += verify(world, &|_| watch(0.5))?;

    let mut skipped = (None, None);
    if skipping != Skipping::Never {
        world.prefer(Preference::Skipping(skipping));
        skipped = (Some(measure::stepping(world, args.seconds / 2, &part(2.0))?), world.details().awake_share);
        cells_verified += verify(world, &|_| watch(0.75))?;
        world.prefer(Preference::Skipping(Skipping::Never));
    }
    let rewind =
        args.rewind.then(|| measure::rewind(&mut session, first, args.seconds, &|_| watch(0.75))).transpose()?;

    let (mut session, recording) = measure::frames(gpu, session, args.seconds, &part(3.0))?;
    let world = &mut session.world;
    cells_verified += verify(world, &|_| watch(1.0))?;
    let (Shape { kernel, depth, strip_rows, workgroup }, info) = (world.details().shape, &gpu.info);
    let Summary { frames, fps, fps_1_percent_low, frame_ms_p50, frame_ms_p99, generations_per_second: while_drawing } =
        recording.summary().expect("at least one frame is drawn");
    let report = Report {
        adapter: info.name.clone(),
        backend: info.backend.to_str(),
        width: size.width(),
        height: size.height(),
        rule: world.position().rule,
        seed: world.history().soup().map(|soup| soup.seed),
        kernel,
        depth,
        strip_rows,
        workgroup,
        verified: cells_verified > 0,
        cells_verified,
        cell_updates_per_second: generations_per_second * size.cells() as f64,
        generations_per_second,
        gpu_memory_bytes,
        frames,
        fps,
        fps_1_percent_low,
        frame_ms_p50,
        frame_ms_p99,
        generations_per_second_while_drawing: while_drawing,
        skipping_generations_per_second: skipped.0,
        skipping_awake_share: skipped.1,
        rewind,
    };
    Ok((report, recording))
}

/// Three figures of a rate, or more of a large one.
fn figure(rate: f64) -> String {
    if rate < 100.0 { format!("{rate:.*}", if rate < 10.0 { 2 } else { 1 }) } else { grouped(rate.round() as u64) }
}

fn table(report: &Report) -> String {
    let &Report { width, height, rule, kernel, depth, strip_rows, workgroup, generations_per_second: dense, .. } =
        report;
    let share = |rate: f64| format!("{} ({:.0}% of dense stepping)", figure(rate), 100.0 * rate / dense);
    let seed = report.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let mut rows = vec![
        ("Adapter", format!("{} ({})", report.adapter, report.backend)),
        ("World", format!("{width}x{height}, {rule}{seed}")),
        (
            "Kernel",
            format!("{kernel}: {depth} generations a pass, strips of {strip_rows} rows, workgroups of {workgroup}"),
        ),
        ("Verified", format!("{} cells agree with the reference stepper", grouped(report.cells_verified))),
        ("GPU memory", report.gpu_memory_bytes.map_or("not reported by this backend".to_owned(), byte_size)),
        ("\nDense stepping", String::new()),
        ("  Cell updates/s", format!("{:.3e}", report.cell_updates_per_second)),
        ("  Generations/s", figure(dense)),
        ("\nFrames at 1920x1080, with the overlay and the whole grid, while stepping", String::new()),
        ("  Mean FPS", figure(report.fps)),
        ("  1% low FPS", figure(report.fps_1_percent_low)),
        ("  Frame time", format!("{:.2} ms p50, {:.2} ms p99", report.frame_ms_p50, report.frame_ms_p99)),
        ("  Generations/s", share(report.generations_per_second_while_drawing)),
    ];
    if let Some(rate) = report.skipping_generations_per_second {
        let awake = report
            .skipping_awake_share
            .map_or("too much is awake to skip any".to_owned(), |awake| format!("{:.2}% awake", 100.0 * awake));
        rows.extend([
            ("\nSkipping settled tiles", String::new()),
            ("  Generations/s", format!("{} ({:.2}x; {awake})", figure(rate), rate / dense)),
        ]);
    }
    if let Some(rewind) = &report.rewind {
        rows.extend([
            ("\nWith a journal and keyframes", String::new()),
            ("  Stepping kept", format!("{:.1}%", 100.0 * rewind.recorded_share)),
            (
                "  Step back",
                format!("{:.0} ms p50, {:.0} ms at worst", rewind.step_back_ms_p50, rewind.step_back_ms_max),
            ),
        ]);
    }
    rows.iter().map(|(name, value)| format!("{name:18}{value}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
