//! The arguments that every command has: which engine and adapter to use, and where rules are.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::console::usage;
use crate::app::shape_records;
use crate::engine::{EngineChoice, EngineSettings, Kernel, Skipping, Tuning};
use crate::formats::{ReadOptions, RuleFinder};
use crate::gpu::GpuChoice;
use crate::life::{Grid, Rule};
use crate::support::{FileFormat, Output, host_memory};

/// clap prints only the outermost cause of an error.
pub(super) fn parse<T: std::str::FromStr<Err = anyhow::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| format!("{error:#}"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct GpuArgs {
    /// What steps the cells [default: auto]
    #[arg(long, global = true)]
    engine: Option<EngineChoice>,
    /// The most memory that HashLife or the CPU engine uses, and that a file may unpack to [default: a share of the machine's]
    #[arg(long, value_name = "MIB", global = true, value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// Use the adapter whose name contains TEXT, or whose backend it is (vulkan, metal, dx12, gl)
    #[arg(long, value_name = "TEXT", global = true)]
    adapter: Option<String>,
    /// Force a step kernel
    #[arg(long, global = true)]
    kernel: Option<Kernel>,
    /// Look for rule files in DIR too
    #[arg(long, value_name = "DIR", global = true, value_parser = folder)]
    rules: Option<PathBuf>,
    /// Step every cell, even where nothing changes
    #[arg(long, global = true)]
    no_skipping: bool,
}

impl GpuArgs {
    pub fn choice(&self) -> GpuChoice {
        GpuChoice { adapter: self.adapter.clone(), ..GpuChoice::default() }
    }

    pub fn rules(&self) -> RuleFinder {
        RuleFinder::new(self.rules.clone())
    }

    pub fn reading(&self, rules: RuleFinder) -> ReadOptions {
        ReadOptions { rules, memory: Some(self.settings().memory.unwrap_or_else(host_memory)) }
    }

    pub fn tuning(&self) -> Tuning {
        Tuning {
            kernel: self.kernel,
            skipping: if self.no_skipping { Skipping::Never } else { Skipping::Automatic },
            ..Tuning::default()
        }
    }

    pub fn settings(&self) -> EngineSettings {
        // Asking for a kernel would be pointless if another engine could take over.
        let unasked = if self.kernel.is_some() || self.no_skipping { EngineChoice::Gpu } else { EngineChoice::Auto };
        EngineSettings {
            choice: self.engine.unwrap_or(unasked),
            tuning: self.tuning(),
            memory: self.memory.map(|mib| u64::from(mib) << 20),
            shape_records: Some(shape_records),
        }
    }

    /// Whether the user has asked for a GPU, even if it is a software one.
    pub fn names_a_gpu(&self) -> bool {
        self.settings().choice == EngineChoice::Gpu
            || (self.adapter.is_some() && self.engine != Some(EngineChoice::Cpu))
    }

    pub fn names_hashlife(&self) -> bool {
        self.engine == Some(EngineChoice::HashLife)
    }

    /// It is wrong usage to ask for a world that cannot be, or that the chosen engine cannot run.
    pub fn check(&self, grid: Grid, rule: Rule) -> Result<()> {
        grid.check_rule(rule).map_err(usage)?;
        let advice = if grid.is_open() { "leave out --engine" } else { "add --edges open, or leave out --engine" };
        self.settings().check(grid, rule).map_err(|error| usage(format!("{error:#}; {advice}")))
    }
}

/// The output for a CSV table. A name that promises another format is wrong usage.
pub(super) fn csv_output(path: &Path) -> Result<Output> {
    FileFormat::Csv.check_name(path).map_err(usage)?;
    Output::new(path, FileFormat::Csv)
}

fn folder(text: &str) -> Result<PathBuf, String> {
    std::path::absolute(text).ok().filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".to_owned())
}
