//! What the texture engine is good for, and what it costs to start.

use std::time::Duration;

use crate::engine::contract::Abilities;
use crate::engine::messages::EngineKind;
use crate::life::Grid;

pub(super) const ABILITIES: Abilities = Abilities {
    kind: EngineKind::Gpu,
    check: Grid::check_rule,
    start_up: Duration::from_millis(400),
    loading_time: |population, bounds| {
        let seconds = population as f64 * 3e-8 + bounds.area() as f64 * 2e-10;
        (bounds.area() < 10u128.pow(13) && population < 1 << 32).then(|| Duration::from_secs_f64(seconds))
    },
};
