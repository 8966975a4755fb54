//! A world as a script sees it. Edits of single cells are gathered, and all else goes to the world as a command.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::algorithm::Algorithm;
use super::cell_array::{CellArray, checked_state};
use super::cell_cache::CellCache;
use super::frontend::{TabKey, TabView};
use super::lease::Lease;
use crate::engine::{Count, Engine, WorldInfo};
use crate::formats::{About, Start};
use crate::life::{Cells, Conversion, Generation, LAST_GENERATION, Point, Quadtree, Rect};
use crate::support::{Cancelled, UNWATCHED, Watch};
use crate::world::{Change, Command, World};

/// A `Watch` that can be stored and shared.
pub(crate) type SharedWatch = Rc<dyn Fn(f64) -> Result<(), Cancelled>>;

/// All that a layer shares with its clones but the cells.
#[derive(Clone)]
pub(super) struct LayerSettings {
    /// The file that the layer was opened from.
    pub path: Option<PathBuf>,
    pub selection: Option<Rect>,
    pub algorithm: Algorithm,
    /// A step is `base` to the power of `exponent`.
    pub base: u64,
    pub exponent: i64,
    /// Whether B3/S23 was asked for as "Life", which Golly then goes on calling it.
    pub is_called_life: bool,
    /// The colour of each state, if the script has set any.
    pub colours: Vec<[i64; 3]>,
}

impl LayerSettings {
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            path: None,
            selection: None,
            algorithm,
            base: algorithm.default_base(),
            exponent: 0,
            is_called_life: false,
            colours: Vec::new(),
        }
    }

    /// The generations in one step.
    pub fn step(&self) -> u64 {
        self.base.saturating_pow(self.exponent.clamp(0, 64) as u32)
    }

    /// Sets the generations in one step. The base stays if `step` is a power of it.
    pub fn set_step(&mut self, step: u64) {
        if step != self.step() {
            self.exponent = step.ilog(self.base).into();
        }
        if step != self.step() {
            self.base = step;
            self.exponent = 1;
        }
    }

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        if std::mem::replace(&mut self.algorithm, algorithm) != algorithm {
            self.base = algorithm.default_base();
            self.exponent = 0;
        }
    }
}

pub(super) struct Layer {
    pub settings: LayerSettings,
    /// The tab that has lent its world to this layer.
    pub tab: Option<TabKey>,
    /// How that tab was last known to be shown.
    pub view: TabView,
    /// A name that the script has given, which is not in the journal yet.
    pub new_name: Option<String>,
    pub made: Instant,
    /// All that the script does to the world is one group of commands, and so one step of undo.
    world: Lease,
    /// A copy of the world's info, which is needed for every single cell.
    info: WorldInfo,
    cache: CellCache,
    /// The count of the whole world, if it has not changed since.
    count: Option<Count>,
    /// What `reset` goes back to, if the world's own run began later.
    earlier_start: Option<Start>,
    watch: SharedWatch,
}

/// Some cells as the start of a run.
pub(super) fn start_with(WorldInfo { grid, rule, generation }: WorldInfo, pattern: Cells) -> Start {
    Start { has_another_copy: false, grid, rule, generation, at: Point::default(), pattern, about: Default::default() }
}

impl Layer {
    pub fn new(engine: Box<dyn Engine>, first: Change, watch: SharedWatch) -> Result<Self> {
        let mut world = World::new(engine);
        world.set_keyframe_budget(0);
        world.begin(first, &*watch)?;
        Self::of_lease(Lease::new(world, None), watch)
    }

    pub fn of_lease(mut world: Lease, watch: SharedWatch) -> Result<Self> {
        world.begin_group()?;
        Ok(Self {
            settings: LayerSettings::new(Algorithm::of(world.info().rule)),
            tab: None,
            view: TabView::default(),
            new_name: None,
            made: Instant::now(),
            info: world.info(),
            world,
            cache: CellCache::default(),
            count: None,
            earlier_start: None,
            watch,
        })
    }

    /// Changes to the world of a tab, which has been opened with this layer's present cells.
    pub fn move_to(&mut self, mut world: Lease, tab: TabKey) -> Result<()> {
        if self.first_generation() < self.info.generation {
            self.earlier_start = Some(self.first_cells(UNWATCHED)?);
        }
        world.begin_group()?;
        self.world = world;
        self.tab = Some(tab);
        Ok(())
    }

    /// Puts all that has been done so far in its tab's journal.
    pub fn commit(&mut self) -> Result<()> {
        if self.tab.is_none() {
            return Ok(());
        }
        let name = self.new_name.take();
        let world = self.world()?;
        let about = world.history().about();
        match name.and_then(|name| About::typed(&name, "").name).filter(|name| about.name.as_ref() != Some(name)) {
            Some(name) => {
                world.apply(Command::Describe(Arc::new(About { name: Some(name), ..About::clone(&about) })), UNWATCHED)
            }
            None => world.commit_group(),
        }
    }

    /// Has the layer's tab show its present cells and figures.
    pub fn show(&mut self) -> Result<()> {
        if self.tab.is_some() {
            let count = self.count(None)?;
            self.world.show(count);
        }
        Ok(())
    }

    pub fn info(&self) -> WorldInfo {
        self.info
    }

    /// The world, once all waiting edits have been applied.
    pub fn world(&mut self) -> Result<&mut World> {
        if let Some(edits) = self.cache.take_edits(self.info.grid)? {
            self.count = None;
            // Unwatched, so that a script that has been stopped does not lose its edits.
            self.world.apply(edits.into(), UNWATCHED).inspect_err(|_| self.cache.forget())?;
        }
        Ok(&mut self.world)
    }

    pub fn apply(&mut self, command: impl Into<Command>) -> Result<()> {
        self.change_with(|world, watch| world.apply(command.into(), watch))
    }

    fn change_with<T>(&mut self, change: impl FnOnce(&mut World, Watch) -> Result<T>) -> Result<T> {
        self.world()?;
        self.cache.forget();
        let outcome = change(&mut self.world, &*self.watch);
        self.info = self.world.info();
        self.count = None;
        outcome
    }

    /// Starts a new run.
    pub fn begin(&mut self, start: Start) -> Result<()> {
        self.apply(Change::Load(start))?;
        self.earlier_start = None;
        Ok(())
    }

    /// Goes on with the present cells, as far as they can exist, under another rule or grid or from another generation.
    pub fn restart_as(&mut self, info: WorldInfo) -> Result<()> {
        info.grid.check_rule(info.rule)?;
        let only_the_rule_differs = (info.grid, info.generation) == (self.info.grid, self.info.generation);
        if only_the_rule_differs && Conversion::between(self.info.rule, info.rule) == Conversion::All {
            return if info.rule == self.info.rule { Ok(()) } else { self.apply(Change::SetRule(info.rule)) };
        }
        let mut tree = self.tree(None)?.inside(info.grid.room());
        let highest = info.rule.states() - 1;
        if u16::from(tree.highest_state()) > highest {
            let mut array = CellArray::of_tree(&tree, self.info.rule)?;
            for (_, state) in &mut array.cells {
                *state = (*state).min(highest.into());
            }
            tree = array.tree(info.rule)?;
        }
        let has_run = self.first_generation() < self.info.generation.min(info.generation);
        let earlier_start = if has_run { Some(self.first_cells(&*self.watch.clone())?) } else { None };
        self.begin(Start { about: self.world.history().about(), ..start_with(info, tree.into()) })?;
        self.earlier_start = earlier_start;
        Ok(())
    }

    fn first_generation(&self) -> Generation {
        self.earlier_start.as_ref().map_or_else(|| self.world.history().start(), |start| start.generation)
    }

    /// The world as it was before it first ran.
    fn first_cells(&mut self, watch: Watch) -> Result<Start> {
        if let Some(start) = &self.earlier_start {
            return Ok(start.clone());
        }
        let first = self.first_generation();
        let world = self.world()?;
        let about = world.history().about();
        world.excursion(watch, |excursion| {
            let cells = excursion.visit(excursion.history.moment_at(first), watch)?;
            Ok(Start { about: about.clone(), ..start_with(cells.info(), cells.tree(None, watch)?.into()) })
        })
    }

    pub fn reset(&mut self) -> Result<()> {
        if self.info.generation == self.first_generation() {
            return Ok(());
        }
        let start = self.first_cells(&*self.watch.clone())?;
        self.begin(start)
    }

    #[inline]
    fn make_room_for(&mut self, cell: Point) -> Result<()> {
        ensure!(self.info.grid.room().holds(cell), "the cell {},{} is outside the {}", cell.x, cell.y, self.info.grid);
        if self.cache.is_full() {
            self.world()?;
            self.cache.forget();
        }
        Ok(())
    }

    #[inline]
    pub fn get(&mut self, cell: Point) -> Result<u8> {
        self.make_room_for(cell)?;
        self.cache.get(self.world.cells(), cell)
    }

    #[inline]
    pub fn set(&mut self, cell: Point, state: i64) -> Result<()> {
        self.make_room_for(cell)?;
        self.cache.set(self.world.cells(), cell, checked_state(state, self.info.rule)?)
    }

    pub fn check_rect(&self, rect: Rect) -> Result<Rect> {
        ensure!(self.info.grid.room().contains(rect), "the rectangle reaches outside the {}", self.info.grid);
        Ok(rect)
    }

    /// Counts the cells in a rectangle, or in the whole world.
    pub fn count(&mut self, within: Option<Rect>) -> Result<Count> {
        self.world()?;
        match (within, self.count) {
            (None, Some(count)) => Ok(count),
            (None, None) => Ok(*self.count.insert(self.world.cells().count(None, &*self.watch)?)),
            _ => self.world.cells().count(within, &*self.watch),
        }
    }

    /// The population as Golly counts it, which includes the marks of History and Super.
    pub fn population(&mut self) -> Result<u128> {
        Ok(if self.info.rule.has_marks() { self.tree(None)?.population() } else { self.count(None)?.population })
    }

    pub fn tree(&mut self, within: Option<Rect>) -> Result<Quadtree> {
        self.world()?;
        self.world.cells().tree(within, &*self.watch)
    }

    pub fn cells(&mut self, within: Rect) -> Result<CellArray> {
        let Count { population, bounds, .. } = self.count(Some(within))?;
        let mut array = CellArray::empty_under(self.info.rule);
        CellArray::check_length(population)?;
        if let Some(bounds) = bounds {
            self.world.cells().read(bounds, &*self.watch, &mut |span| array.add_span(bounds.corner(), span))?;
        }
        Ok(array)
    }

    /// Clears some rectangles, and then adds cells where they lie.
    pub fn replace(&mut self, cleared: Vec<Rect>, tree: Quadtree) -> Result<()> {
        self.apply(Change::Paste { pattern: tree.into(), at: Point::default(), cleared })
    }

    /// Advances by up to `generations`, for one slice of time. Returns how many that was.
    pub fn advance_some(&mut self, generations: u64) -> Result<u64> {
        ensure!(generations <= LAST_GENERATION - self.info.generation, "no generation comes after {LAST_GENERATION}");
        self.change_with(|world, watch| world.advance_some(generations, watch))
    }
}
