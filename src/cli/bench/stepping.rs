//! The part of a benchmark that every engine has: how fast a world steps, with its cells checked before and after.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::analysis::verify;
use crate::app::{median_and_spread, repeated_stepping, stepping};
use crate::engine::Skipping;
use crate::support::{Watch, figure, grouped};
use crate::world::World;

/// A name and a value of the printed table.
pub(super) type Row = (&'static str, String);

#[derive(Serialize)]
pub(super) struct Stepping {
    pub width: u32,
    pub height: u32,
    pub rule: String,
    pub seed: Option<u64>,
    /// A mismatch is an error, so a report always has this.
    pub verified: bool,
    pub cells_verified: u64,
    pub cell_updates_per_second: f64,
    pub generations_per_second: f64,
    /// The rates of which `generations_per_second` is the median.
    pub repeats: Vec<f64>,
    pub spread: f64,
    pub skipping_generations_per_second: Option<f64>,
    pub skipping_awake_share: Option<f64>,
}

impl Stepping {
    /// Steps every cell for `time`. Then, if skipping is allowed, it steps for half as long with settled tiles left
    /// out. The world is left stepping every cell.
    pub fn measure(world: &mut World, time: Duration, skipping: Skipping, watch: Watch) -> Result<Self> {
        world.prefer(|preferences| preferences.never_skips = true);
        let mut cells_verified = verify(world, &|_| watch(0.0))?;
        let repeats = repeated_stepping(world, time, &|done| watch(done / 2.0))?;
        let (generations_per_second, spread) = median_and_spread(&repeats);
        let size = world.details().extent.size;
        cells_verified += verify(world, &|_| watch(0.5))?;

        let mut skipping_generations_per_second = None;
        let mut skipping_awake_share = None;
        if skipping != Skipping::Never {
            world.prefer(|preferences| preferences.never_skips = false);
            skipping_generations_per_second = Some(stepping(world, time / 2, &|done| watch(0.5 + done / 2.0))?);
            skipping_awake_share = world.details().awake_share;
            cells_verified += verify(world, &|_| watch(1.0))?;
            world.prefer(|preferences| preferences.never_skips = true);
        }
        Ok(Self {
            width: size.width(),
            height: size.height(),
            rule: world.info().rule.to_string(),
            seed: world.history().soup().map(|soup| soup.seed),
            verified: cells_verified > 0,
            cells_verified,
            cell_updates_per_second: generations_per_second * size.cells() as f64,
            generations_per_second,
            repeats,
            spread,
            skipping_generations_per_second,
            skipping_awake_share,
        })
    }

    pub fn world_row(&self) -> Row {
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        ("World", format!("{}x{}, {}{seed}", self.width, self.height, self.rule))
    }

    pub fn verified_row(&self) -> Row {
        ("Verified", format!("{} cells agree with the reference stepper", grouped(self.cells_verified)))
    }

    pub fn dense_rows(&self) -> [Row; 3] {
        let rate = figure(self.generations_per_second);
        let repeats = self.repeats.len();
        let spread = 100.0 * self.spread;
        [
            ("\nDense stepping", String::new()),
            ("  Cell updates/s", format!("{:.3e}", self.cell_updates_per_second)),
            ("  Generations/s", format!("{rate} (the median of {repeats}, which spread over {spread:.0}%)")),
        ]
    }

    pub fn skipping_rows(&self) -> Vec<Row> {
        let Some(rate) = self.skipping_generations_per_second else { return Vec::new() };
        let awake = self
            .skipping_awake_share
            .map_or("too much is awake to skip any".to_owned(), |awake| format!("{:.2}% awake", 100.0 * awake));
        vec![
            ("\nSkipping settled tiles", String::new()),
            ("  Generations/s", format!("{} ({:.2}x; {awake})", figure(rate), rate / self.generations_per_second)),
        ]
    }
}
