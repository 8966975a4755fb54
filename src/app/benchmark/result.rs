//! What the standard benchmark found, as it is kept with the settings and copied as Markdown.

use serde::{Deserialize, Serialize};

use super::markdown::{plain_text, table};
use crate::analysis::{FEW_FRAMES, FEWEST_FRAMES, one_percent_low};
use crate::gpu::Machine;
use crate::life::GridSize;
use crate::support::{figure, grouped};

/// How many results are kept with the settings.
pub(crate) const MAX_RESULTS: usize = 20;
/// The side of the grid, and the cell updates a second on an NVIDIA H100, from `docs/reference/performance.md`.
pub(super) const H100: [(u32, f64); 7] = [
    (256, 9.90e10),
    (1024, 6.86e11),
    (4096, 8.53e12),
    (16_384, 2.16e13),
    (65_536, 3.62e13),
    (262_144, 4.14e13),
    (524_288, 4.21e13),
];

/// One size of the ladder, or a baseline, which draws no frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub kernel: String,
    pub size: GridSize,
    pub cell_updates_per_second: f64,
    pub generations_per_second: f64,
    pub fps: Option<f64>,
    pub fps_1_percent_low: Option<f64>,
    pub frames: usize,
    pub cells_verified: u64,
}

impl Row {
    pub const HEADINGS: [&str; 5] = ["Grid", "FPS", "1% low", "Gen/s", "Cell updates/s"];

    pub fn of_stepping(kernel: &str, size: GridSize, generations_per_second: f64) -> Self {
        Self {
            kernel: kernel.to_owned(),
            size,
            cell_updates_per_second: generations_per_second * size.cells() as f64,
            generations_per_second,
            fps: None,
            fps_1_percent_low: None,
            frames: 0,
            cells_verified: 0,
        }
    }

    /// The values under [`Self::HEADINGS`].
    pub fn cells(&self) -> [String; 5] {
        [
            self.size.to_string(),
            self.fps.map(figure).unwrap_or_default(),
            self.fps_1_percent_low.map(|fps| one_percent_low(fps, self.frames)).unwrap_or_default(),
            figure(self.generations_per_second),
            format!("{:.2e}", self.cell_updates_per_second),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BenchmarkResult {
    #[serde(flatten)]
    pub machine: Machine,
    /// The command line that repeats the measurement.
    pub command: String,
    /// The smallest grid is first.
    pub rows: Vec<Row>,
    /// Whether it was stopped before the largest grid that fits.
    pub was_stopped: bool,
}

impl BenchmarkResult {
    /// The row with the most cell updates a second.
    pub fn best(&self) -> Option<&Row> {
        self.rows.iter().max_by(|a, b| a.cell_updates_per_second.total_cmp(&b.cell_updates_per_second))
    }

    /// What was measured, and on what.
    pub fn notes(&self) -> Vec<String> {
        let Machine { backend, driver, cpu, .. } = &self.machine;
        let verified: u64 = self.rows.iter().map(|row| row.cells_verified).sum();
        let notes = [
            self.rows.iter().any(|row| row.frames < FEWEST_FRAMES).then(|| FEW_FRAMES.to_owned()),
            self.was_stopped.then(|| "It was stopped before the largest grid.".to_owned()),
            Some("Life on a torus, every cell stepped. Frames of 1920x1080 with the controls, off screen, with no vsync.".to_owned()),
            Some(format!("{} cells agreed with the reference stepper. {backend}, {driver}; {cpu}.", grouped(verified))),
        ];
        notes.into_iter().flatten().collect()
    }

    pub fn markdown(&self) -> String {
        let rows = [Row::HEADINGS.map(str::to_owned)].into_iter().chain(self.rows.iter().map(Row::cells));
        let version = plain_text(&self.machine.version);
        let adapter = plain_text(&self.machine.adapter);
        let notes = plain_text(&self.notes().join(" "));
        let command = self.command.replace('`', "'");
        format!("**torus-life {version} on {adapter}**\n\n{}\n{notes}\n\nTo repeat it: `{command}`\n", table(rows))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_figures_of_the_h100_are_those_of_the_manual() {
        for (side, rate) in super::H100 {
            let cells = format!("| {side}x{side} | {rate:.2e} |");
            assert!(include_str!("../../../docs/reference/performance.md").contains(&cells), "{cells}");
        }
    }
}
