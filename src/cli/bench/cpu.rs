//! `bench --engine cpu`: the stepping alone, with no adapter.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Args;
use super::report::{lines, warnings};
use super::stepping::Stepping;
use crate::analysis::FEWEST_FRAMES;
use crate::cli::console::{print, usage};
use crate::cli::progress::with_progress;
use crate::engine::{Contents, CpuEngine, Engine, EngineSettings, Inspect, WorldInfo};
use crate::gpu::{GpuChoice, Machine};
use crate::journal::{Opening, Session};
use crate::life::{Grid, Point, Rule, decode_apgcode};
use crate::support::{UNWATCHED, byte_size, working_cores};
use crate::world::{Change, Command};

#[derive(Serialize)]
struct Report {
    version: &'static str,
    engine: &'static str,
    cpu: String,
    /// The widest vector instructions that the processor has.
    instructions: &'static str,
    threads: usize,
    #[serde(flatten)]
    stepping: Stepping,
    memory_bytes: u64,
    /// For one generation and a count of a lone glider, on the engine that it gets by default.
    glider_microseconds: f64,
    warnings: Vec<String>,
}

pub(super) fn run(args: &Args, settings: EngineSettings, first: Change) -> Result<()> {
    let tuning = settings.tuning;
    let other_modes = [args.suite, args.ratios, args.tune, args.rewind, args.print_shader];
    if other_modes.contains(&true) || args.output.is_some() || args.compare.is_some() || tuning.fixes_shape() {
        return Err(usage(
            "with --engine cpu, bench measures only the stepping; the options for frames, kernels and comparisons are the GPU's",
        ));
    }
    let mut session = Session::new(Box::new(settings.cpu_engine()));
    session.world.set_keyframe_budget(0);
    let stepping = with_progress("Measuring", |watch| {
        session.open(Opening::New(first.clone(), None), &|_| watch(0.0))?;
        session.world.apply(Command::Advance(args.generations), &|_| watch(0.0))?;
        Stepping::measure(&mut session.world, args.seconds, tuning.skipping, watch)
    })?;
    let report = Report {
        version: env!("CARGO_PKG_VERSION"),
        engine: "cpu",
        cpu: Machine::cpu(),
        instructions: CpuEngine::instructions(),
        threads: working_cores(),
        memory_bytes: session.world.details().host_bytes,
        glider_microseconds: 1e6 * time_of_a_glider(args.seconds / 10)?,
        warnings: warnings(stepping.spread, FEWEST_FRAMES),
        stepping,
    };
    print(&if args.json { serde_json::to_string(&report)? } else { table(&report) })
}

/// The seconds that it takes to step and count a lone glider. That is the fixed cost of a call, which a script or a
/// preview waits for.
fn time_of_a_glider(time: Duration) -> Result<f64> {
    let glider = decode_apgcode("xq4_153")?.pattern().into();
    let grid = Grid::PLANE;
    let mut engine = EngineSettings::default().engine(GpuChoice::default());
    engine.reset(
        WorldInfo { grid, rule: Rule::life(), generation: 0 },
        Contents::Cells(&glider, Point::default()),
        UNWATCHED,
    )?;
    let started = Instant::now();
    while engine.info().generation == 0 || started.elapsed() < time {
        for _ in 0..1000 {
            engine.step(1, UNWATCHED)?;
            ensure!(engine.count(None, UNWATCHED)?.population == 5, "the glider has not kept its five cells");
        }
    }
    Ok(started.elapsed().as_secs_f64() / engine.info().generation as f64)
}

fn table(report: &Report) -> String {
    let Report { version, cpu, instructions, threads, stepping, memory_bytes, warnings, .. } = report;
    let bits = 8.0 * *memory_bytes as f64 / (f64::from(stepping.width) * f64::from(stepping.height));
    let mut rows = vec![
        ("Version", format!("torus-life {version}")),
        ("CPU", cpu.clone()),
        stepping.world_row(),
        ("Kernel", format!("{instructions}, on {}", crate::support::counted(*threads as u64, "thread"))),
        stepping.verified_row(),
        ("Memory", format!("{} ({bits:.1} bits a cell)", byte_size(*memory_bytes))),
    ];
    rows.extend(stepping.dense_rows().into_iter().chain(stepping.skipping_rows()));
    rows.extend([
        ("\nA lone glider", String::new()),
        ("  Step and count", format!("{:.2} µs", report.glider_microseconds)),
    ]);
    lines(&rows, warnings)
}
