//! The results of an earlier kind of benchmark, a flight over any world. None is measured any more, but settings files
//! hold them, so they can still be read and copied.

use serde::{Deserialize, Serialize};

use super::markdown::table;
use crate::analysis::one_percent_low;
use crate::support::grouped;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FlightResult {
    pub version: String,
    pub adapter: String,
    /// The grid, the rule and the generation at the start.
    pub world: String,
    pub resolution: String,
    pub vsync: bool,
    pub frames: u64,
    pub fps: f64,
    pub fps_1_percent_low: f64,
    pub generations_per_second: f64,
}

impl FlightResult {
    pub const HEADINGS: [&str; 9] =
        ["Resolution", "Vsync", "FPS", "1% low", "Gen/s", "Frames", "World", "Adapter", "Version"];

    /// The values under [`Self::HEADINGS`].
    pub fn cells(&self) -> [String; 9] {
        [
            self.resolution.clone(),
            if self.vsync { "on" } else { "off" }.to_owned(),
            format!("{:.1}", self.fps),
            one_percent_low(self.fps_1_percent_low, self.frames as usize),
            grouped(self.generations_per_second.round() as u64),
            grouped(self.frames),
            self.world.clone(),
            self.adapter.clone(),
            self.version.clone(),
        ]
    }

    pub fn markdown(results: &[Self]) -> String {
        table([Self::HEADINGS.map(str::to_owned)].into_iter().chain(results.iter().map(Self::cells)))
    }
}
