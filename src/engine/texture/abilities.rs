//! What the texture engine is good for, and what it costs to start.

use std::time::Duration;

use crate::engine::contract::Abilities;
use crate::engine::messages::{Contents, EngineKind};
use crate::life::{Cells, Density, Grid};

/// A pattern that takes at least so many bytes, and has this share of its bounds alive, is taken to be a soup.
const FEWEST_CHAOTIC_BYTES: usize = 100_000;
const LEAST_CHAOTIC_DENSITY: f64 = 0.02;

pub(super) const ABILITIES: Abilities = Abilities {
    kind: EngineKind::Gpu,
    check: Grid::check_rule,
    is_likely_fastest: is_chaotic,
    start_up: Duration::from_millis(400),
    loading_time: |population, bounds| {
        let seconds = population as f64 * 3e-8 + bounds.area() as f64 * 2e-10;
        (bounds.area() < 10u128.pow(13) && population < 1 << 32).then(|| Duration::from_secs_f64(seconds))
    },
};

fn is_chaotic(contents: &Contents) -> bool {
    match contents {
        Contents::Soup(soup, _) => soup.density != Density::EMPTY,
        Contents::Cells(Cells::Tree { .. }, _) => false,
        Contents::Cells(cells, _) => cells.bounds().is_some_and(|bounds| {
            cells.bytes() >= FEWEST_CHAOTIC_BYTES
                && cells.population() as f64 >= LEAST_CHAOTIC_DENSITY * bounds.area() as f64
        }),
        // Only this engine writes a snapshot in parts.
        Contents::Patterns { .. } => true,
    }
}
