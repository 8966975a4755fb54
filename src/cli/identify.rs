//! `identify`: says what a pattern is. It needs no GPU.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::args::GpuArgs;
use super::console::{print, print_notes};
use super::progress::with_progress;
use super::world_source::reading_under;
use crate::analysis::{Identity, check_identifiable, identify};
use crate::formats::open_with;
use crate::life::Rule;
use crate::support::sentence;

/// A wider map would wrap in a terminal.
const LARGEST_MAP: u32 = 78;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A pattern in any format, an apgcode, or - for standard input
    #[arg(value_name = "FILE|APGCODE", value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// The rule, in place of the file's [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, gpu: &GpuArgs) -> Result<()> {
    let reading = reading_under(args.rule.as_deref(), &args.file, gpu)?;
    let mut document = open_with(&args.file, &reading)?;
    print_notes(&document.remarks.notes);
    let rule = reading.rules.substitute().unwrap_or(document.rule);
    document.convert_for(rule)?;
    rule.check_state(document.pattern.highest_state())?;
    check_identifiable(document.pattern.population())?;
    let cells = document.cell_list(rule)?;
    let identity = with_progress("Identifying", |watch| identify(&cells, rule, document.generation, watch))?;
    if args.json {
        return print(&to_json(&identity, rule).to_string());
    }
    let name = identity.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let facts = identity.facts().into_iter().map(|(label, value)| format!("{label:14}{value}"));
    let lines: Vec<_> =
        [sentence(&format!("{name}{identity}"))].into_iter().chain(facts).chain(map(&identity)).collect();
    print(&lines.join("\n"))
}

fn to_json(identity: &Identity, rule: Rule) -> serde_json::Value {
    let Identity { name, apgcode, period, shift, growth, heat, size, activity, .. } = identity;
    let cell_periods: Vec<_> =
        identity.cell_periods.iter().map(|(cell, period)| json!([cell.x, cell.y, period])).collect();
    json!({
        "apgcode": apgcode, "name": name, "kind": identity.nature.key(), "description": identity.to_string(), "rule": rule.to_string(),
        "population": identity.population, "period": period, "dx": shift.map(|[x, _]| x), "dy": shift.map(|[_, y]| y),
        "speed": identity.speed(), "growth": growth, "width": size[0], "height": size[1], "heat": heat, "mod": identity.modulus,
        "volatility": activity.map(|of| of.volatility), "strict_volatility": activity.and_then(|of| of.strict_volatility),
        "temperature": activity.map(|of| of.temperature), "rotor_temperature": activity.map(|of| of.rotor_temperature),
        "cell_periods": cell_periods,
    })
}

/// An oscillator's cells, with a letter for each period.
fn map(identity: &Identity) -> Vec<String> {
    let [width, height] = identity.size;
    let periods = identity.distinct_periods();
    if periods.is_empty() || periods.len() > 26 || width.max(height) > LARGEST_MAP {
        return Vec::new();
    }
    let letter = |period: usize| char::from(b'a' + periods.partition_point(|&other| other < period) as u8);
    let mut rows = vec![vec!['.'; width as usize]; height as usize];
    for &(cell, period) in &identity.cell_periods {
        rows[cell.y as usize][cell.x as usize] = letter(period);
    }
    let legend: Vec<_> = periods.iter().map(|&period| format!("{} = {period}", letter(period))).collect();
    [format!("\nThe period of each cell: {}", legend.join(", "))]
        .into_iter()
        .chain(rows.iter().map(String::from_iter))
        .collect()
}
