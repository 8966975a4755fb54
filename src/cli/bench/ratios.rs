//! `bench --ratios`: the rate of each slower kind of world, as a share of Life's on a round torus.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::analysis::verify;
use crate::app::{STANDARD_DENSITY, STANDARD_SEED, median_and_spread, stepping};
use crate::cli::console::print;
use crate::cli::progress::with_progress;
use crate::engine::{Skipping, TextureEngine, Tuning, memory_needed};
use crate::gpu::{Gpu, Machine};
use crate::life::{Density, Grid, GridSize, Rule, Soup};
use crate::support::Watch;
use crate::world::{Change, DEFAULT_KEYFRAME_BUDGET, World};

const ROUNDS: u32 = 5;
/// Joins cost most on a small grid, and Larger than Life needs no large one to fill a GPU.
const SMALL_SIDE: u32 = 2048;

#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    rule: &'static str,
    edges: &'static str,
    is_small: bool,
    is_ragged: bool,
    has_keyframes: bool,
}

const LIFE: Kind =
    Kind { name: "Life", rule: "Life", edges: "wrap", is_small: false, is_ragged: false, has_keyframes: false };

const KINDS: [Kind; 9] = [
    Kind { name: "With keyframes", has_keyframes: true, ..LIFE },
    Kind { name: "A ragged width", is_ragged: true, ..LIFE },
    Kind { name: "Dead edges", edges: "dead", ..LIFE },
    Kind { name: "HighLife", rule: "HighLife", ..LIFE },
    Kind { name: "tlife", rule: "tlife", ..LIFE },
    Kind { name: "Star Wars", rule: "Star Wars", ..LIFE },
    Kind { name: "A Klein bottle", edges: "klein", is_small: true, ..LIFE },
    Kind { name: "A cross-surface", edges: "cross", is_small: true, ..LIFE },
    Kind { name: "A diamond of range 50", rule: "R50,C0,M1,S2551..5101,B2551..5101,NN", is_small: true, ..LIFE },
];

#[derive(Serialize)]
struct Ratio {
    name: &'static str,
    size: GridSize,
    cell_updates_per_second: f64,
    life_cell_updates_per_second: f64,
    share: f64,
    cells_verified: u64,
}

pub(super) struct Ratios {
    pub gpu: Arc<Gpu>,
    pub tuning: Tuning,
    /// The size of the larger grids. With `None`, one is chosen that suits the adapter.
    pub size: Option<GridSize>,
    /// How long each world steps, in all.
    pub duration: Duration,
}

impl Ratios {
    /// Measures every kind of world. A table is printed row by row, and JSON at the end.
    pub fn run(&self, as_json: bool) -> Result<()> {
        let machine = Machine::of(&self.gpu.info);
        let size = self.size.map_or_else(|| self.suiting_size(), Ok)?;
        let line = |[name, size, rate, life, share]: [&str; 5]| {
            if as_json {
                Ok(())
            } else {
                print(&format!("| {name:21} | {size:>11} | {rate:>14} | {life:>8} | {share:>6} |"))
            }
        };
        if !as_json {
            print(&format!("{machine}: dense stepping, in turns with Life on a round torus\n"))?;
        }
        line(["World", "Grid", "Cell updates/s", "Life's", "Share"])?;
        line(["---", "--:", "--:", "--:", "--:"])?;
        let mut rows = Vec::new();
        for kind in KINDS {
            let row = with_progress(kind.name, |watch| self.measure(kind, size, watch))?;
            let [rate, life] =
                [row.cell_updates_per_second, row.life_cell_updates_per_second].map(|rate| format!("{rate:.2e}"));
            line([row.name, &row.size.to_string(), &rate, &life, &format!("{:.1}%", 100.0 * row.share)])?;
            rows.push(row);
        }
        let mut json = serde_json::to_value(machine)?;
        json["rows"] = serde_json::to_value(rows)?;
        if as_json { print(&json.to_string()) } else { Ok(()) }
    }

    /// The largest grid that leaves room for two worlds and their keyframes.
    fn suiting_size(&self) -> Result<GridSize> {
        let mut side = if self.gpu.is_software() { 4096 } else { 65_536 };
        while side > 1024 && 6 * memory_needed(GridSize::new(side, side)?, Rule::life()) > self.gpu.memory.free() {
            side /= 2;
        }
        GridSize::new(side, side)
    }

    fn measure(&self, kind: Kind, size: GridSize, watch: Watch) -> Result<Ratio> {
        // Waiting frees the last worlds before these are allocated.
        self.gpu.wait(None)?;
        let life = Kind { is_small: kind.is_small, ..LIFE };
        let mut worlds = [self.world(kind, size, &|_| watch(0.0))?, self.world(life, size, &|_| watch(0.0))?];
        let mut rates = [Vec::new(), Vec::new()];
        // Taking turns cancels any drift in the machine's speed.
        for round in 0..ROUNDS {
            for (world, rates) in worlds.iter_mut().zip(&mut rates) {
                let rate = stepping(world, self.duration / ROUNDS, &|_| watch(f64::from(round) / f64::from(ROUNDS)))?;
                rates.push(rate * world.info().grid.size.cells() as f64);
            }
        }
        let cells_verified = worlds.iter_mut().map(|world| verify(world, &|_| watch(1.0))).sum::<Result<_>>()?;
        let [own, life] = rates.map(|rates| median_and_spread(&rates).0);
        Ok(Ratio {
            name: kind.name,
            size: worlds[0].info().grid.size,
            cell_updates_per_second: own,
            life_cell_updates_per_second: life,
            share: own / life,
            cells_verified,
        })
    }

    fn world(&self, kind: Kind, size: GridSize, watch: Watch) -> Result<World> {
        let side = |side: u32| {
            let round = if kind.is_small { side.min(SMALL_SIDE) } else { side };
            u64::from(if kind.is_ragged { round.saturating_sub(15).max(1) } else { round })
        };
        let grid = Grid { size: GridSize::new(side(size.width()), side(size.height()))?, edges: kind.edges.parse()? };
        let soup = Soup { seed: STANDARD_SEED, density: Density::nearest(STANDARD_DENSITY) };
        let tuning = Tuning { skipping: Skipping::Never, ..self.tuning };
        let mut world = World::new(Box::new(TextureEngine::new(self.gpu.clone(), tuning)?));
        world.set_keyframe_budget(if kind.has_keyframes { DEFAULT_KEYFRAME_BUDGET } else { 0 });
        world.begin(Change::uniform_soup(grid, kind.rule.parse()?, soup), watch)?;
        Ok(world)
    }
}
