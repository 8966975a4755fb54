//! Parses the arguments, runs the subcommand, and turns its outcome into an exit status.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::console::{Usage, note, print, usage};
use super::progress::exit_at_once;
use super::{adapters, args, bench, census, identify, open, render, replay, run, script, search, sweep};
use crate::support::{ReaderLeft, printable};

/// Conway's Game of Life on a torus of billions of cells. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "torus-life", version, allow_negative_numbers = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: open::Args,
    #[command(flatten)]
    gpu: args::GpuArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Step a world with no window, and report or save it
    Run(run::Args),
    /// Draw a world to a PNG, a GIF, a video or numbered PNGs
    Render(render::Args),
    /// Count the objects of a world, by kind
    Census(census::Args),
    /// Say what a pattern is: its name, apgcode, period and speed
    Identify(identify::Args),
    /// Measure stepping and whole frames, and check the cells
    Bench(bench::Args),
    /// Rebuild any generation from a journal
    Replay(replay::Args),
    /// Run soups across densities and seeds, and write a CSV
    Sweep(sweep::Args),
    /// Run Catagolue's small soups, and count every object that they leave
    Search(search::Args),
    /// Run a Lua or Python script that is written for Golly
    Script(script::Args),
    /// List the graphics adapters, best first
    Adapters(adapters::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `torus-life` program with this process's arguments.
///
/// The status is 0 when it is done, 1 when it failed and 2 for wrong usage.
pub fn main() -> ExitCode {
    let filter = env_logger::Env::default().default_filter_or("torus_life=warn");
    let line = |out: &mut env_logger::fmt::Formatter, record: &log::Record| {
        let level =
            if record.level() == log::Level::Warn { "warning" } else { &record.level().as_str().to_lowercase() };
        writeln!(out, "{level}: {}", printable(&record.args().to_string()))
    };
    env_logger::Builder::from_env(filter).format(line).try_init().ok();
    let outcome = match Cli::try_parse() {
        Ok(cli) => dispatch(cli),
        Err(error) if error.use_stderr() => Err(usage(one_line(&error))),
        Err(help) => help.print().or_else(|_| print(&help.to_string())),
    };
    let status = outcome.err().filter(|error| !error.is::<ReaderLeft>()).map_or(0, |error| {
        note(&format!("error: {error:#}"));
        if error.is::<Usage>() { 2 } else { 1 }
    });
    if crate::gpu::is_compiling() {
        exit_at_once(status);
    }
    ExitCode::from(status)
}

fn dispatch(Cli { command, window, gpu }: Cli) -> Result<()> {
    let Some(command) = command else { return open::open(window, &gpu) };
    if window.is_given() {
        return Err(usage("a file or a world must come after the command, not before it"));
    }
    match command {
        Command::Run(args) => run::run(args, &gpu),
        Command::Render(args) => render::render(args, &gpu),
        Command::Census(args) => census::census(&args, &gpu),
        Command::Identify(args) => identify::run(&args, &gpu),
        Command::Bench(_) if gpu.names_hashlife() => Err(usage(
            "bench measures the GPU or the CPU engine; `run --engine hashlife` prints the time that HashLife takes",
        )),
        Command::Bench(args) => bench::bench(args, &gpu),
        Command::Replay(args) => replay::replay(&args, &gpu),
        Command::Sweep(args) => sweep::sweep(&args, &gpu),
        Command::Search(args) => search::run(&args, &gpu),
        Command::Script(args) => script::run(args, &gpu),
        Command::Adapters(args) => adapters::list(&args, &gpu),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "torus-life", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}

/// clap's message and its tip, without the usage that follows them.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraphs = text
        .trim_start_matches("error: ")
        .split("\n\n")
        .filter(|part| !part.starts_with("Usage") && !part.starts_with("For more"));
    let parts: Vec<String> = paragraphs.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("{} (see --help)", parts.join("; "))
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
