//! What a benchmark found, as JSON or as a table.

use serde::Serialize;

use super::rewind::Rewind;
use super::stepping::{Row, Stepping};
use crate::analysis::FEWEST_FRAMES;
use crate::engine::{Shape, ShapeTiming};
use crate::gpu::Machine;
use crate::support::{byte_size, figure};

/// Repeats that differ by more than this share of their median disagree.
const WIDEST_SPREAD: f64 = 0.1;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    pub machine: Machine,
    #[serde(flatten)]
    pub stepping: Stepping,
    #[serde(flatten)]
    pub shape: Shape,
    pub gpu_memory_bytes: Option<u64>,
    pub frames: usize,
    pub fps: f64,
    pub fps_1_percent_low: f64,
    pub frame_ms_p50: f64,
    pub frame_ms_p99: f64,
    pub generations_per_second_while_drawing: f64,
    #[serde(flatten)]
    pub rewind: Option<Rewind>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<ShapeTiming>,
    pub warnings: Vec<String>,
}

pub(super) fn warnings(spread: f64, frames: usize) -> Vec<String> {
    let disagree = (spread > WIDEST_SPREAD)
        .then(|| format!("The repeats disagree by {:.0}%; close other programs, or raise --seconds.", 100.0 * spread));
    let too_few = (frames < FEWEST_FRAMES)
        .then(|| format!("The 1% low and the p99 need {FEWEST_FRAMES} frames, and rest on {frames}; raise --seconds."));
    disagree.into_iter().chain(too_few).collect()
}

pub(super) fn table(report: &Report) -> String {
    let Report { machine, stepping, .. } = report;
    let dense = report.stepping.generations_per_second;
    let share = |rate: f64| format!("{} ({:.0}% of dense stepping)", figure(rate), 100.0 * rate / dense);
    let mut rows = vec![
        ("Version", format!("torus-life {}", machine.version)),
        ("Adapter", format!("{} ({})", machine.adapter, machine.backend)),
        ("Driver", machine.driver.clone()),
        ("CPU", machine.cpu.clone()),
        stepping.world_row(),
        ("Kernel", report.shape.to_string()),
        stepping.verified_row(),
        ("GPU memory", report.gpu_memory_bytes.map_or("not reported by this backend".to_owned(), byte_size)),
    ];
    rows.extend(stepping.dense_rows());
    rows.extend([
        ("\nFrames at 1920x1080, with the overlay and the whole grid, while stepping", String::new()),
        ("  Mean FPS", figure(report.fps)),
        ("  1% low FPS", figure(report.fps_1_percent_low)),
        ("  Frame time", format!("{:.2} ms p50, {:.2} ms p99", report.frame_ms_p50, report.frame_ms_p99)),
        ("  Generations/s", share(report.generations_per_second_while_drawing)),
    ]);
    rows.extend(stepping.skipping_rows());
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
    let trials = if report.trials.is_empty() { String::new() } else { trial_table(&report.trials) };
    trials + &lines(&rows, &report.warnings)
}

pub(super) fn lines(rows: &[Row], warnings: &[String]) -> String {
    let lines = rows.iter().map(|(name, value)| format!("{name:18}{value}").trim_end().to_owned());
    lines.chain(warnings.iter().map(|warning| format!("\n{warning}"))).collect::<Vec<_>>().join("\n")
}

pub(super) fn trial_table(trials: &[ShapeTiming]) -> String {
    let width = trials.iter().map(|trial| trial.shape.to_string().len()).max().unwrap_or(0);
    let line = |trial: &ShapeTiming| match trial.generations_per_second {
        Some(rate) => {
            let ratio = rate / trial.best_generations_per_second;
            let verdict = if trial.wins { "  kept" } else { "" };
            format!("  {:width$} {:>10}  {ratio:.2}x{verdict}\n", trial.shape, figure(rate))
        }
        None => format!("  {:width$} failed its check\n", trial.shape),
    };
    let lines: String = trials.iter().map(line).collect();
    format!("Candidates, in generations a second and against the best until then\n{lines}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_that_rest_on_little_come_with_a_warning() {
        assert_eq!(crate::app::median_and_spread(&[110.0, 90.0, 100.0, 140.0, 95.0]), (100.0, 0.5));
        assert_eq!(warnings(0.1, 100), [""; 0]);
        let both = warnings(0.5, 4);
        assert!(both[0].contains("disagree by 50%") && both[1].contains("rest on 4;"), "{both:?}");
    }
}
