//! The public library: a world with no window.

use std::path::Path;

use anyhow::anyhow;

use crate::engine::{AutoEngine, EngineSettings, TextureEngine, Tuning};
use crate::export::{pattern_output, save_pattern};
use crate::formats::{self, Overrides};
use crate::gpu::{Gpu, GpuChoice};
use crate::life::{Grid, GridSize, Soup};
use crate::support::UNWATCHED;
use crate::world::{Change, Command, World};

/// Why something failed. It prints as one sentence that names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Error(anyhow::Error);

/// A world on the best graphics adapter of this machine.
pub struct Simulation(World);

impl Simulation {
    /// A random soup on a torus. `rule` is spelled as on the command line, and `density` is from 0 to 1.
    pub fn soup(width: u32, height: u32, rule: &str, density: f64, seed: u64) -> Result<Self, Error> {
        Self::start(|| {
            let grid = Grid::torus(GridSize::new(width.into(), height.into())?);
            Ok(Change::uniform_soup(grid, rule.parse()?, Soup { seed, density: density.to_string().parse()? }))
        })
    }

    /// The world that a pattern file describes, from its bytes in any format that the program reads.
    pub fn from_pattern(file: &[u8]) -> Result<Self, Error> {
        Self::start(|| Ok(Change::Load(formats::read(file)?.place(Overrides::default())?.0)))
    }

    /// Takes exactly so many steps, and returns when the GPU has finished them.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.0.apply(Command::Advance(generations), UNWATCHED).and_then(|()| self.0.cells().finish()).map_err(Error)
    }

    /// The generation that the world is at.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// Counts the cells that are not dead.
    pub fn population(&mut self) -> Result<u64, Error> {
        let population = self.0.cells().count(None, UNWATCHED).map_err(Error)?.population;
        population.try_into().map_err(|_| Error(anyhow!("the population, {population}, does not fit 64 bits")))
    }

    /// Saves the world atomically, in the format that the extension names. It never replaces a journal
    /// or a read-only file.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        pattern_output(path.as_ref())
            .and_then(|output| save_pattern(&mut self.0, &output, None, UNWATCHED))
            .map(drop)
            .map_err(Error)
    }

    fn start(first: impl FnOnce() -> anyhow::Result<Change>) -> Result<Self, Error> {
        let begin = |first| {
            let mut world = World::new(Box::new(AutoEngine::new(EngineSettings::default(), || {
                TextureEngine::new(Gpu::headless(&GpuChoice::default())?, Tuning::default())
            })));
            world.set_keyframe_budget(0);
            world.begin(first, UNWATCHED).map(|()| Self(world))
        };
        first().and_then(begin).map_err(Error)
    }
}
