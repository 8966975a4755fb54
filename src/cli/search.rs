//! `search`: runs Catagolue's soups, and counts all that they leave.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::{GpuArgs, parse};
use super::console::{check_paths, note, print_beside, usage};
use super::progress::{interruption, saving};
use super::world_source::named_rule;
use crate::engine::EngineChoice;
use crate::export::{SearchReport, search_output};
use crate::gpu::{Gpu, adapters};
use crate::life::{Rule, Symmetry};
use crate::search::{Next, Searcher, Soups, Tally, check_rule_settles, search};
use crate::support::{FileFormat, Input, Output, UNWATCHED, counted, grouped, is_stream, printable, quoted};

const SAVING_INTERVAL: Duration = Duration::from_secs(1);
/// With no terminal, progress is a line in a log.
const LOGGING_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rule of two states in which soups settle, such as B36/S23 [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// The soups' symmetry, by Catagolue's name, from C1 to D8_4 [default: C1]
    #[arg(long, value_name = "NAME", value_parser = parse::<Symmetry>)]
    symmetry: Option<Symmetry>,
    /// The text that each soup's seed starts with, before its number [default: random]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// Stop when there have been N soups, counting those of --state [default: go on until Ctrl+C]
    #[arg(long, value_name = "N")]
    soups: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Keep the tally in this file, and go on from it if it exists
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Run nothing, but add up the states or the JSON of searches with different roots
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["rule", "symmetry", "root", "soups", "seconds", "state"])]
    sum: Vec<PathBuf>,
    /// Write a CSV row for each kind of object; or with .json the JSON, or with .txt a haul as apgsearch does
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| format!("{} is not a number of seconds", quoted(text)))
}

pub(super) fn run(args: &Args, gpu: &GpuArgs) -> Result<()> {
    if gpu.names_hashlife() {
        return Err(usage("a search runs on the GPU or the CPU engine; leave out --engine"));
    } else if args.state.as_deref().is_some_and(is_stream) {
        return Err(usage("the state must be a file, which can be read again"));
    }
    let output = args.output.as_deref().map(search_output).transpose()?;
    let state = args.state.as_deref().map(|path| Output::new(path, FileFormat::Json)).transpose()?;
    // The files of a sum are inputs, so no output may replace one.
    let inputs = Vec::from_iter(args.sum.iter().map(|path| Input { path: path.clone(), format: FileFormat::Json }));
    check_paths(&inputs, output.iter().chain(&state))?;

    let (report, outcome) = match args.sum.split_first() {
        Some((first, others)) => (sum(first, others)?, Ok(())),
        None => searched(args, gpu, state.as_ref())?,
    };
    let saved = output.iter().try_for_each(|output| saving(output, |watch| report.save(output, watch)));
    print_beside(output.as_ref(), &if args.json { serde_json::to_string(&report)? } else { table(&report) })?;
    outcome.and(saved)
}

fn sum(first: &Path, others: &[PathBuf]) -> Result<SearchReport> {
    others.iter().try_fold(SearchReport::read(first)?, |sum, path| {
        sum.plus(SearchReport::read(path)?).with_context(|| format!("cannot add {}", path.display()))
    })
}

/// The search that is asked for, with its tally and its seconds so far. An option that is left out is the state's.
fn beginning(args: &Args, gpu: &GpuArgs) -> Result<(Soups, Tally, f64)> {
    let rule = named_rule(args.rule.as_deref(), &gpu.rules())?;
    let asked = |usual: Soups| {
        let rule = rule.unwrap_or(usual.rule);
        let symmetry = args.symmetry.unwrap_or(usual.symmetry);
        Soups::new(rule, symmetry, args.root.clone().unwrap_or(usual.root)).map_err(usage)
    };
    let Some(path) = args.state.as_deref().filter(|path| path.exists()) else {
        return Ok((
            asked(Soups { rule: Rule::life(), symmetry: Symmetry::NONE, root: Soups::random_root() })?,
            Tally::default(),
            0.0,
        ));
    };
    let report = SearchReport::read(path)?;
    let refusal = || format!("cannot use {}", path.display());
    let (soups, tally) = report.search().with_context(refusal)?;
    let Soups { rule, symmetry, root } = &soups;
    ensure!(
        asked(soups.clone())? == soups,
        "{}: it is of another search, of {rule} {symmetry} from the root {}",
        refusal(),
        quoted(root)
    );
    let goal = args.soups.unwrap_or(u64::MAX);
    ensure!(goal >= tally.soups, "{}: it has {} already", refusal(), counted(tally.soups, "soup"));
    note(&format!("note: Continuing {} from soup {}.", path.display(), grouped(tally.soups)));
    Ok((soups, tally, report.seconds))
}

/// Runs the search. Returns its report and how it ended, since a search that fails has a tally too.
fn searched(args: &Args, gpu: &GpuArgs, state: Option<&Output>) -> Result<(SearchReport, Result<()>)> {
    let (soups, mut tally, earlier_seconds) = beginning(args, gpu)?;
    let watch = interruption();
    check_rule_settles(&soups, &watch)?;
    let mut progress = Progress::new(tally.soups, args.soups);
    let mut saved = None::<Instant>;
    let report_of = |tally: &Tally, progress: &Progress| {
        SearchReport::of(&soups, tally, earlier_seconds + progress.time().as_secs_f64())
    };
    let keep = |report: &SearchReport| state.iter().try_for_each(|state| report.save(state, UNWATCHED));

    let choice = gpu.choice();
    let has_hardware = || adapters(&choice).is_ok_and(|found| found[0].get_info().device_type != wgpu::DeviceType::Cpu);
    let uses_a_gpu = gpu.names_a_gpu() || (gpu.settings().choice == EngineChoice::Auto && has_hardware());
    let outcome = choice.surviving_faults(|| {
        let searcher = if uses_a_gpu { Searcher::Gpu(Gpu::headless(&choice)?) } else { Searcher::Cpu };
        search(&soups, &searcher, &mut tally, args.soups.unwrap_or(u64::MAX), &mut |tally| {
            progress.show(tally);
            if state.is_some() && saved.is_none_or(|saved| saved.elapsed() >= SAVING_INTERVAL) {
                keep(&report_of(tally, &progress))?;
                saved = Some(Instant::now());
            }
            let is_time_up = args.seconds.is_some_and(|seconds| progress.time() >= seconds);
            Ok(if watch(0.0).is_err() {
                Next::Stop
            } else if is_time_up {
                Next::WindDown
            } else {
                Next::GoOn
            })
        })
    });
    let report = report_of(&tally, &progress);
    let outcome = outcome.and(keep(&report));
    if tally.soups == 0 && outcome.is_err() { outcome.map(|()| (report, Ok(()))) } else { Ok((report, outcome)) }
}

struct Progress {
    bar: ProgressBar,
    first: u64,
    goal: Option<u64>,
    /// When the first soups came back, so that compiling the shaders does not count.
    started: Option<Instant>,
    lines_logged: u32,
}

impl Progress {
    fn new(first: u64, goal: Option<u64>) -> Self {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, first, goal, started: None, lines_logged: 0 }
    }

    fn time(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |started| started.elapsed())
    }

    fn show(&mut self, tally: &Tally) {
        let time = self.started.get_or_insert_with(Instant::now).elapsed();
        let rate = (tally.soups - self.first) as f64 / time.as_secs_f64().max(0.1);
        let left = self.goal.and_then(|goal| Duration::try_from_secs_f64((goal - tally.soups) as f64 / rate).ok());
        let left = left.map(|left| format!(", {} left", indicatif::HumanDuration(left))).unwrap_or_default();
        let line = format!(
            "{}, {} a second, {}{left}",
            counted(tally.soups, "soup"),
            grouped(rate as u64),
            counted(tally.finds.len() as u64, "kind")
        );
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
        } else if time > LOGGING_INTERVAL * (self.lines_logged + 1) {
            self.lines_logged += 1;
            note(&line);
        }
    }
}

fn table(report: &SearchReport) -> String {
    let width = report.objects.iter().map(|row| row.seed.chars().count()).fold(13, usize::max);
    let line = |count: &str, name: &str, seed: &str, apgcode: &str| {
        printable(&format!("{count:>15}  {name:26}  {seed:width$}  {apgcode}")) + "\n"
    };
    let rows = report
        .objects
        .iter()
        .map(|row| line(&grouped(row.count), row.name.as_deref().unwrap_or_default(), &row.seed, &row.apgcode));
    let rows = if report.objects.is_empty() {
        String::new()
    } else {
        line("Count", "Name", "First seed", "apgcode") + &String::from_iter(rows) + "\n"
    };
    let roots = if report.roots.len() > 1 {
        counted(report.roots.len() as u64, "root")
    } else {
        format!("the root {}", printable(&report.root))
    };
    format!(
        "{rows}{} of {} {} from {roots}: {} of {}\n{:.1} s, {} soups a second",
        counted(report.soups, "soup"),
        report.rule,
        report.symmetry,
        counted(report.total(), "object"),
        counted(report.objects.len() as u64, "kind"),
        report.seconds,
        grouped(report.soups_per_second as u64),
    )
}
