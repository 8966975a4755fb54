//! `bench --compare`: this run beside the JSON of an earlier one, from any release.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::support::figure;
use crate::support::{decode, printable};

/// Far more than any report has.
const MAX_BYTES: u64 = 1 << 20;

/// The part of a report that is compared.
#[derive(Deserialize, Serialize)]
pub(super) struct Figures {
    version: Option<String>,
    adapter: String,
    width: u32,
    height: u32,
    rule: String,
    generations_per_second: f64,
    spread: Option<f64>,
    fps: f64,
    fps_1_percent_low: f64,
    generations_per_second_while_drawing: f64,
}

impl Figures {
    pub fn open(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut bytes = Vec::new();
            std::fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
            let figures: Self = serde_json::from_str(&decode(&bytes).0)?;
            ensure!(figures.rates().iter().all(|(_, rate)| *rate >= 0.0), "a rate is negative");
            Ok(figures)
        };
        read().with_context(|| format!("{} cannot be read as the output of `bench --json`", path.display()))
    }

    fn rates(&self) -> [(&'static str, f64); 4] {
        [
            ("Dense generations/s", self.generations_per_second),
            ("Mean FPS", self.fps),
            ("1% low FPS", self.fps_1_percent_low),
            ("Generations/s, drawing", self.generations_per_second_while_drawing),
        ]
    }

    pub fn table_beside(&self, now: &Self) -> String {
        let mut lines = vec![format!("{:24}{:>12}{:>12}", "Compared", "Earlier", "Now")];
        for ((name, before), (_, after)) in self.rates().into_iter().zip(now.rates()) {
            let ratio = if before > 0.0 { format!("  {:.2}x", after / before) } else { String::new() };
            lines.push(format!("  {name:22}{:>12}{:>12}{ratio}", figure(before), figure(after)));
        }
        let Self { width, height, ref rule, .. } = *self;
        if (width, height, rule) != (now.width, now.height, &now.rule) {
            lines.push(format!("The earlier run was of another world: {width}x{height}, {}.", printable(rule)));
        }
        if self.adapter != now.adapter {
            lines.push(format!("The earlier run was on another adapter: {}.", printable(&self.adapter)));
        }
        let spread = self.spread.into_iter().chain(now.spread).fold(0.0, f64::max);
        if (now.generations_per_second / self.generations_per_second - 1.0).abs() < spread {
            lines.push("The difference in dense stepping is within the spread of the repeats.".to_owned());
        }
        lines.join("\n")
    }
}
