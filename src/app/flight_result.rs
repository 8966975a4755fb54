//! The figures of a benchmark flight, as they are kept with the settings and copied as Markdown.

use serde::{Deserialize, Serialize};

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

    /// One for each of the headings.
    pub fn cells(&self) -> [String; 9] {
        let has_a_low = self.frames >= crate::analysis::FEWEST_FRAMES as u64;
        [
            self.resolution.clone(),
            if self.vsync { "on" } else { "off" }.to_owned(),
            format!("{:.1}", self.fps),
            if has_a_low { format!("{:.1}", self.fps_1_percent_low) } else { "too few".to_owned() },
            grouped(self.generations_per_second.round() as u64),
            grouped(self.frames),
            self.world.clone(),
            self.adapter.clone(),
            self.version.clone(),
        ]
    }

    pub fn markdown(results: &[Self]) -> String {
        let heads = [Self::HEADINGS.map(str::to_owned), Self::HEADINGS.map(|_| "---".to_owned())];
        let rows = heads.into_iter().chain(results.iter().map(Self::cells));
        rows.map(|cells| format!("| {} |\n", cells.map(|cell| plain_text(&cell)).join(" | "))).collect()
    }
}

/// Text that can neither end its cell nor turn into markup.
fn plain_text(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '|' | '*' | '_' | '`' | '<' | '[' | '~' | '&' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_its_cell() {
        let result = FlightResult { adapter: "a|b\n<c>".to_owned(), frames: 99, fps: 4.95, ..FlightResult::default() };
        let table = FlightResult::markdown(&[result]);
        assert_eq!(table.lines().nth(2), Some(r"|  | off | 5.0 | too few | 0 | 99 |  | a\|b \<c> |  |"));
    }
}
