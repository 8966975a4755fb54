//! A world on any engine, as the library offers it.

use std::sync::Arc;

use super::error::{Classify, Error};
use super::objects::Census;
use super::pattern::{Pattern, Rect};
use super::rule::Rule;
use crate::analysis::take_census;
use crate::engine::{self, AutoEngine, Contents, Edit, Engine as _, EngineChoice, EngineSettings, Inspect, WorldInfo};
use crate::formats::{OpenOptions, Source, open_world};
use crate::gpu::{Gpu, GpuChoice};
use crate::life::{self, Cells, Edges, GridSize, LAST_GENERATION, Point, Soup, Span};
use crate::support::UNWATCHED;
use crate::world::{Change, perform};

/// A graphics device. A copy shares it.
#[derive(Clone)]
pub struct Device(pub(super) Arc<Gpu>);

impl Device {
    /// Opens the best adapter of this machine.
    pub fn new() -> Result<Self, Error> {
        Gpu::headless(&GpuChoice::default()).classify(Error::Engine).map(Self)
    }

    /// Works on the caller's own device, which needs no more than WebGPU's default limits. Stepping is faster if it
    /// has [`wgpu::Features::SUBGROUP`]. Its handlers for errors and for its loss are left as they are.
    pub fn from_wgpu(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self(Arc::new(Gpu::on(adapter.clone(), device.clone(), queue.clone())))
    }
}

/// What steps a world. The cells are the same on each.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the world and this machine. The best adapter is opened when it is first needed.
    #[default]
    Auto,
    /// The GPU, which is best for chaos.
    Gpu(Device),
    /// The CPU, which is best for small worlds, and for chaos where there is no GPU. It needs no adapter.
    Cpu,
    /// HashLife on the CPU, which is best for order and needs no adapter. It runs rules of range 1 on the plane.
    HashLife,
}

/// The space that a world fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// A width and a height, with each edge joined to the opposite one.
    Torus(u32, u32),
    /// A width and a height, with dead cells all round.
    Bounded(u32, u32),
    /// No edges within 2^61 cells of the origin.
    Plane,
}

/// Cells that can be set, stepped and read. It keeps no history, so its memory follows its cells alone.
///
/// ```
/// use torus_life::{Engine, Grid, Pattern, Rule, World};
///
/// let mut world = World::new(Grid::Plane, Rule::life(), Engine::HashLife)?;
/// world.paste(&Pattern::from_bytes(b"b2o$2o$bo!")?, 0, 0)?;
/// world.advance(1_000_000)?;
/// assert_eq!(world.population()?, 116);
/// # Ok::<(), torus_life::Error>(())
/// ```
pub struct World {
    pub(super) engine: AutoEngine,
    pub(super) device: Option<Device>,
}

impl World {
    /// An empty world at generation 0.
    pub fn new(grid: Grid, rule: Rule, engine: Engine) -> Result<Self, Error> {
        let (width, height, edges) = match grid {
            Grid::Torus(width, height) => (width, height, Edges::Wrap),
            Grid::Bounded(width, height) => (width, height, Edges::Dead),
            Grid::Plane => (256, 256, Edges::Open),
        };
        let grid = life::Grid { size: GridSize::new(width.into(), height.into()).classify(Error::Invalid)?, edges };
        Self::start(WorldInfo { grid, rule: rule.0, generation: 0 }, &Cells::default(), Point::default(), engine)
    }

    /// The world that a pattern's file describes, on any of Golly's surfaces. If it names none, that is the plane.
    pub fn from_pattern(pattern: &Pattern, engine: Engine) -> Result<Self, Error> {
        let source = Source::Document(Box::new(pattern.0.clone()));
        let start = open_world(source, &OpenOptions::default()).classify(Error::Invalid)?.start;
        Self::start(
            WorldInfo { grid: start.grid, rule: start.rule, generation: start.generation },
            &start.pattern,
            start.at,
            engine,
        )
    }

    fn start(info: WorldInfo, cells: &Cells, at: Point, engine: Engine) -> Result<Self, Error> {
        let (choice, device) = match engine {
            Engine::Auto => (EngineChoice::Auto, None),
            Engine::Gpu(device) => (EngineChoice::Gpu, Some(device)),
            Engine::Cpu => (EngineChoice::Cpu, None),
            Engine::HashLife => (EngineChoice::HashLife, None),
        };
        let settings = EngineSettings { choice, ..EngineSettings::default() };
        settings.check(info.grid, info.rule).classify(Error::Invalid)?;
        let mut engine = match &device {
            Some(device) => settings.engine_on(device.0.clone()),
            None => settings.engine(GpuChoice::default()),
        };
        engine.reset(info, Contents::Cells(cells, at), UNWATCHED).classify(Error::Engine)?;
        Ok(Self { engine, device })
    }

    /// The rule that it runs.
    pub fn rule(&self) -> Rule {
        Rule(self.engine.info().rule)
    }

    /// How many steps it has taken.
    pub fn generation(&self) -> u64 {
        self.engine.info().generation
    }

    /// Takes exactly so many steps, and returns when they are finished.
    pub fn advance(&mut self, generations: u64) -> Result<(), Error> {
        let goal = self.generation().checked_add(generations).filter(|&goal| goal <= LAST_GENERATION);
        let goal = goal.ok_or_else(|| Error::Invalid(format!("no generation comes after {LAST_GENERATION}")))?;
        while self.generation() < goal {
            self.engine.step(goal - self.generation(), UNWATCHED).classify(Error::Engine)?;
        }
        <dyn Inspect>::finish(&mut self.engine).classify(Error::Engine)
    }

    /// How many cells are not dead. Under History and Super, cells that are only marked do not count.
    pub fn population(&mut self) -> Result<u128, Error> {
        Ok(self.count()?.population)
    }

    /// The smallest rectangle round its cells, unless it has none.
    pub fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(self.count()?.bounds.map(Rect::of))
    }

    /// The state of one cell. On the GPU each call waits for it, so [`World::pattern`] is far quicker for many.
    pub fn get(&mut self, x: i64, y: i64) -> Result<u8, Error> {
        let cell = Rect { x, y, width: 1, height: 1 }.checked()?;
        Ok(<dyn Inspect>::pattern(&mut self.engine, cell, UNWATCHED).classify(Error::Engine)?.highest_state())
    }

    /// Sets the state of one cell. [`World::paste`] is far quicker for many.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<(), Error> {
        let cell = Rect { x, y, width: 1, height: 1 }.checked()?;
        let pattern: life::Pattern = (state > 0).then_some(Span { x: 0, y: 0, length: 1, state }).into_iter().collect();
        self.change(Change::Paste { pattern: pattern.into(), at: cell.corner(), cleared: vec![cell] })
    }

    /// Adds a pattern's cells, moved by `x` and `y`.
    pub fn paste(&mut self, pattern: &Pattern, x: i64, y: i64) -> Result<(), Error> {
        self.change(Change::paste(pattern.0.pattern.clone(), pattern.origin().offset(x, y)))
    }

    /// Replaces a rectangle with a random soup, whose `density` is from 0 to 1. A seed always gives the same cells.
    pub fn fill(&mut self, rect: Rect, density: f64, seed: u64) -> Result<(), Error> {
        let soup = Soup { seed, density: density.to_string().parse().classify(Error::Invalid)? };
        self.change(Change::Fill { rect: rect.checked()?, soup })
    }

    /// Kills every cell. The generation stays, and so does what HashLife has learnt.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.count()?
            .bounds
            .map_or(Ok(()), |rect| self.engine.edit(Edit::Fill { rect, soup: Soup::EMPTY }).classify(Error::Engine))
    }

    /// A copy of the cells of a rectangle, or of all of them, where they lie.
    pub fn pattern(&mut self, within: Option<Rect>) -> Result<Pattern, Error> {
        let WorldInfo { grid, rule, generation } = self.engine.info();
        let within = within.map(Rect::checked).transpose()?;
        let mut pattern =
            Pattern::placed(self.engine.tree(within, UNWATCHED).classify(Error::Engine)?.into(), Rule(rule));
        pattern.0.generation = generation;
        pattern.0.grid = Some(grid).filter(|_| within.is_none());
        Ok(pattern)
    }

    /// Counts its still lifes, oscillators and spaceships. The rule must be Life-like, with two states and no B0.
    pub fn census(&mut self) -> Result<Census, Error> {
        take_census(&mut self.engine, None, UNWATCHED).classify(Error::Invalid).map(Census::of)
    }

    fn count(&mut self) -> Result<engine::Count, Error> {
        self.engine.count(None, UNWATCHED).classify(Error::Engine)
    }

    fn change(&mut self, change: Change) -> Result<(), Error> {
        perform(&mut self.engine, &[change], UNWATCHED).classify(Error::Invalid)
    }
}
