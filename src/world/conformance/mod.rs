//! The suite that every engine must pass: random commands, cancelled at random points, against a
//! plain model of the world. A new engine joins with one more `suite!` line.

mod model;
mod scenario;

use crate::engine::testing::{cpu_engine, tuned_engine};
use crate::engine::{Engine, EngineSettings, HashLife, Kernel, Skipping, Tuning};
use crate::gpu::testing::gpu;

macro_rules! suite {
    ($name:ident, $engine:expr) => {
        mod $name {
            use super::*;
            suite!(@each $engine, small_grids, mostly_empty_grids, open_planes, rules_with_b0);
        }
    };
    (@each $engine:expr, $($scenario:ident),+) => {
        $(#[test]
        fn $scenario() {
            scenario::$scenario().assert_followed_by($engine);
        })+
    };
}

/// Its bands are small, so that even a small grid can be cancelled halfway through a pass.
fn texture(tuning: Tuning) -> Box<dyn Engine> {
    tuned_engine(gpu(), Tuning { band_cells: Some(12_000), ..tuning })
}

suite!(texture_skipping, texture(Tuning { skipping: Skipping::Always, ..Tuning::default() }));
suite!(texture_shallow, texture(Tuning { kernel: Some(Kernel::Portable), depth: Some(1), ..Tuning::default() }));

suite!(cpu, cpu_engine());

#[test]
fn cpu_with_other_rules_and_surfaces() {
    for scenario in [
        scenario::only_planes(),
        scenario::tables_and_surfaces(),
        scenario::planes_of_every_family(),
        scenario::tori_of_every_family(),
    ] {
        scenario.assert_followed_by(cpu_engine());
    }
}

#[test]
fn tables_and_surfaces() {
    scenario::tables_and_surfaces()
        .assert_followed_by(texture(Tuning { skipping: Skipping::Always, ..Tuning::default() }));
}

#[test]
fn blocks_triangles_and_weights() {
    for scenario in [scenario::blocks_and_triangles(), scenario::weights_on_any_plane()] {
        scenario.assert_followed_by(texture(Tuning {
            skipping: Skipping::Always,
            depth: Some(2),
            ..Tuning::default()
        }));
        scenario.assert_followed_by(cpu_engine());
    }
}

#[test]
fn hashlife() {
    scenario::only_planes().assert_followed_by(Box::new(HashLife::new(64 << 20)));
}

/// The memory is so small that HashLife collects all the time.
#[test]
fn all_engines_in_turn() {
    for scenario in [scenario::open_planes(), scenario::only_planes(), scenario::planes_of_every_family()] {
        let settings = EngineSettings { memory: Some(200_000), ..EngineSettings::default() };
        scenario.assert_followed_by(Box::new(settings.engine_on(gpu())));
    }
}
