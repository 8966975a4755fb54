//! The first and simplest of the library's worlds.

use std::path::Path;

use super::error::{Classify, Error};
use super::pattern::Pattern;
use super::rule::Rule;
use crate::engine::{AutoEngine, EngineSettings, TextureEngine, Tuning};
use crate::export::{pattern_output, save_pattern};
use crate::formats::Overrides;
use crate::gpu::{Gpu, GpuChoice};
use crate::life::{Grid, GridSize, Soup};
use crate::support::UNWATCHED;
use crate::world::{Change, Command, World};

/// A world on the best graphics adapter of this machine, which can only be stepped and saved. [`World`](crate::World)
/// can do more.
///
/// ```
/// let mut life = torus_life::Simulation::from_pattern(b"x = 3, y = 3, rule = B3/S23:T64,48\nb2o$2o$bo!")?;
/// life.advance(61)?;
/// assert_eq!((life.generation(), life.population()?), (61, 75));
/// # Ok::<(), torus_life::Error>(())
/// ```
pub struct Simulation(World);

impl Simulation {
    /// A random soup on a torus. `rule` is spelled as on the command line, and `density` is from 0 to 1.
    pub fn soup(width: u32, height: u32, rule: &str, density: f64, seed: u64) -> Result<Self, Error> {
        let (grid, rule) =
            (Grid::torus(GridSize::new(width.into(), height.into()).classify(Error::Invalid)?), rule.parse::<Rule>()?);
        let soup = Soup { seed, density: density.to_string().parse().classify(Error::Invalid)? };
        Self::start(Change::uniform_soup(grid, rule.0, soup))
    }

    /// The world that a pattern file describes, from its bytes in any format that the program reads.
    pub fn from_pattern(file: &[u8]) -> Result<Self, Error> {
        Self::start(Change::Load(Pattern::from_bytes(file)?.0.place(Overrides::default()).classify(Error::Pattern)?.0))
    }

    /// Takes exactly so many steps, and returns when the GPU has finished them.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        self.0
            .apply(Command::Advance(generations), UNWATCHED)
            .and_then(|()| self.0.cells().finish())
            .classify(Error::Engine)
    }

    /// The generation that the world is at.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// Counts the cells that are not dead.
    pub fn population(&mut self) -> Result<u64, Error> {
        let population = self.0.cells().count(None, UNWATCHED).classify(Error::Engine)?.population;
        population.try_into().map_err(|_| Error::Invalid(format!("the population, {population}, does not fit 64 bits")))
    }

    /// Saves the world atomically, in the format that the extension names. It never replaces a journal
    /// or a read-only file.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        pattern_output(path.as_ref())
            .and_then(|output| save_pattern(&mut self.0, &output, None, UNWATCHED))
            .map(drop)
            .classify(Error::Invalid)
    }

    fn start(first: Change) -> Result<Self, Error> {
        let open_gpu = || TextureEngine::new(Gpu::headless(&GpuChoice::default())?, Tuning::default());
        let mut world = World::new(Box::new(AutoEngine::new(EngineSettings::default(), open_gpu)));
        world.set_keyframe_budget(0);
        world.begin(first, UNWATCHED).classify(Error::Engine).map(|()| Self(world))
    }
}
