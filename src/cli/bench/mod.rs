//! `bench`: measures stepping and whole frames, and reports only once the cells have been checked.

mod compare;
mod cpu;
mod ratios;
mod report;
mod rewind;
mod stepping;
mod suite;
mod tutorial;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use self::compare::Figures;
use self::ratios::Ratios;
use self::report::{Report, table, trial_table, warnings};
use self::stepping::Stepping;
use super::args::{GpuArgs, csv_output};
use super::console::{check_paths, note, print, print_beside, usage};
use super::progress::{saving, with_progress};
use super::world_source::WorldSource;
use crate::analysis::{Recording, Summary, verify};
use crate::app::{FrameGoal, STANDARD_SEED, measure_frames, shape_records};
use crate::engine::{
    EngineChoice, EngineSettings, GateForm, ShapeTiming, TextureEngine, Tuning, Workload, dense_shader_text,
};
use crate::export::save_csv;
use crate::formats::Start;
use crate::gpu::{Gpu, Hardware, Machine, Make};
use crate::journal::{Opening, Session};
use crate::support::{FileFormat, Input, Watch, quoted};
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
    #[arg(long, conflicts_with_all = ["file", "size", "rule", "edges", "soup", "symmetry", "output", "generations", "rewind"])]
    suite: bool,
    /// Time other rules, widths and edges in turns with Life, and print their shares of its rate
    #[arg(long, conflicts_with_all = ["file", "rule", "edges", "soup", "symmetry", "density", "seed", "output", "generations", "rewind", "suite", "tune", "compare", "print_shader"])]
    ratios: bool,
    /// First time every candidate shape of the kernel, print them, and keep the fastest
    #[arg(long, conflicts_with_all = ["suite", "print_shader", "kernel", "depth", "words", "rows", "spelling", "strip", "workgroup"])]
    tune: bool,
    /// Set the figures beside those of an earlier `bench --json`
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["suite", "print_shader"])]
    compare: Option<PathBuf>,
    /// Override the generations in a pass
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Tuning::DEEPEST)))]
    depth: Option<u32>,
    /// Override the words that a lane holds of a row
    #[arg(long, value_name = "2|4", value_parser = one_of::<2, 4>)]
    words: Option<u32>,
    /// Override the rows that a turn of a lane's loop takes
    #[arg(long, value_name = "2|4|8", value_parser = one_of::<2, 8>)]
    rows: Option<u32>,
    /// Override how the rule's circuit is written
    #[arg(long)]
    spelling: Option<GateForm>,
    /// Print the WGSL of the dense kernel, and run nothing
    #[arg(long, conflicts_with_all = ["suite", "output", "json", "rewind"])]
    print_shader: bool,
    /// Print the kernel that a GPU of this make starts with
    #[arg(long = "for", value_name = "MAKE", requires = "print_shader", ignore_case = true)]
    make: Option<Make>,
    /// Override the rows that one invocation writes
    #[arg(long, value_name = "ROWS", value_parser = clap::value_parser!(u32).range(1..=i64::from(Tuning::TALLEST_STRIP)))]
    strip: Option<u32>,
    /// Override the invocations in a workgroup
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workgroup: Option<u32>,
    #[command(flatten)]
    source: WorldSource,
}

/// Parses a power of two within a range.
fn one_of<const MIN: u32, const MAX: u32>(text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number: &u32| number.is_power_of_two() && (MIN..=MAX).contains(number));
    number.ok_or_else(|| format!("{} is not a power of two from {MIN} to {MAX}", quoted(text)))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 3600.0);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("{} is not a number of seconds above 0 and up to 3600", quoted(text)))
}

pub(super) fn bench(mut args: Args, gpu_args: &GpuArgs) -> Result<()> {
    args.source.world.seed.get_or_insert(STANDARD_SEED);
    let earlier = args.compare.as_deref().map(Figures::open).transpose()?;
    let output = args.output.as_deref().map(csv_output).transpose()?;
    let (first, mut reading) = args.source.first_change(gpu_args)?;
    reading.inputs.extend(args.compare.clone().map(|path| Input { path, format: FileFormat::Json }));
    check_paths(&reading.inputs, &output)?;
    let tuning = Tuning {
        depth: args.depth,
        words: args.words,
        rows_a_turn: args.rows,
        gate_form: args.spelling,
        strip_rows: args.strip,
        workgroup: args.workgroup,
        ..gpu_args.tuning()
    };
    if gpu_args.settings().choice == EngineChoice::Cpu {
        return cpu::run(&args, EngineSettings { tuning, ..gpu_args.settings() }, first);
    }
    if args.print_shader {
        let hardware = args.make.map_or_else(
            || Gpu::headless(&gpu_args.choice()).map(|gpu| gpu.hardware),
            |make| Ok(Hardware::typical(make)),
        )?;
        tuning.check(hardware, "that GPU").map_err(usage)?;
        let (Change::Soup { grid, rule, .. } | Change::Load(Start { grid, rule, .. })) = first else {
            unreachable!("a world starts so")
        };
        return print(dense_shader_text(Workload { hardware, extent: grid, rule }, tuning)?.trim_end());
    }
    let choice = gpu_args.choice();
    if args.suite {
        return choice.surviving_faults(|| suite::run(&args, gpu_args, &Gpu::headless(&choice)?, tuning));
    }
    if args.ratios {
        let size = args.source.world.size;
        let duration = args.seconds;
        return choice
            .surviving_faults(|| Ratios { gpu: Gpu::headless(&choice)?, tuning, size, duration }.run(args.json));
    }
    let (report, recording) = choice.surviving_faults(|| {
        let gpu = Gpu::headless(&choice)?;
        tuning.check(gpu.hardware, &gpu.info.name).map_err(usage)?;
        with_progress("Measuring", |watch| measure_all(&args, &gpu, tuning, first.clone(), watch))
    })?;
    if let Some(output) = &output {
        saving(output, |watch| save_csv(output, recording.frames(), watch))?;
    }
    let mut json = serde_json::to_value(&report)?;
    let mut text = table(&report);
    if let Some(earlier) = earlier {
        text += &format!("\n\n{}", earlier.table_beside(&serde_json::from_value(json.clone())?));
        json["earlier"] = serde_json::to_value(earlier)?;
    }
    print_beside(output.as_ref(), &if args.json { json.to_string() } else { text })
}

fn measure_all(
    args: &Args,
    gpu: &Arc<Gpu>,
    tuning: Tuning,
    first: Change,
    watch: Watch,
) -> Result<(Report, Recording)> {
    let mut trials = Vec::new();
    let outcome = measure(args, gpu, tuning, first, &mut trials, watch);
    // Tuning takes minutes, so what it has found is shown even if the rest is stopped.
    if outcome.is_err() && !trials.is_empty() {
        let table = trial_table(&trials);
        if args.json { table.trim_end().lines().for_each(note) } else { print(table.trim_end())? }
    }
    outcome
}

fn measure(
    args: &Args,
    gpu: &Arc<Gpu>,
    tuning: Tuning,
    first: Change,
    trials: &mut Vec<ShapeTiming>,
    watch: Watch,
) -> Result<(Report, Recording)> {
    let engine = TextureEngine::new(gpu.clone(), tuning)?.with_tuner(shape_records());
    let part = |number: f64| move |fraction: f64| watch((number + fraction) / 4.0);
    let mut session = Session::new(Box::new(engine));
    session.world.set_keyframe_budget(0);
    session.world.prefer(|preferences| preferences.keeps_shape = true);
    session.open(Opening::New(first.clone(), None), &part(0.0))?;
    let world = &mut session.world;
    world.apply(Command::Advance(args.generations), &part(0.0))?;

    world.prefer(|preferences| preferences.never_skips = true);
    if args.tune {
        verify(world, &|_| watch(0.0))?;
        world.cells().gpu().context("only the GPU has kernels")?.tune(&part(0.0), &mut |trial| trials.push(trial))?;
    }
    let mut stepping = Stepping::measure(world, args.seconds, tuning.skipping, &|done| watch(0.25 + done / 2.0))?;
    let gpu_memory_bytes = gpu.allocated_bytes();
    let rewind =
        args.rewind.then(|| rewind::rewind(&mut session, first.clone(), args.seconds, &|_| watch(0.75))).transpose()?;

    // The frames are of the same cells on every machine, however far it has stepped until now.
    session.open(Opening::New(first, None), &|_| watch(0.75))?;
    session.world.apply(Command::Advance(args.generations), &|_| watch(0.75))?;
    let goal = FrameGoal { duration: args.seconds, fewest: 1, onlooker: &|_| () };
    let (mut session, recording) = measure_frames(gpu, session, goal, &part(3.0))?;
    let world = &mut session.world;
    stepping.cells_verified += verify(world, &|_| watch(1.0))?;
    let Summary { frames, fps, fps_1_percent_low, frame_ms_p50, frame_ms_p99, generations_per_second: while_drawing } =
        recording.summary().expect("at least one frame is drawn");
    let report = Report {
        machine: Machine::of(&gpu.info),
        shape: world.details().shape.expect("it is on the GPU"),
        gpu_memory_bytes,
        frames,
        fps,
        fps_1_percent_low,
        frame_ms_p50,
        frame_ms_p99,
        generations_per_second_while_drawing: while_drawing,
        rewind,
        trials: std::mem::take(trials),
        warnings: warnings(stepping.spread, frames),
        stepping,
    };
    Ok((report, recording))
}
