//! A world as a script sees it. Edits of single cells are gathered, and all else goes to the world as a command.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::algorithm::Algorithm;
use super::canvas::Canvas;
use super::cell_array::{CellArray, checked_state};
use crate::engine::{Count, Engine, WorldInfo};
use crate::formats::Start;
use crate::life::{Cells, Conversion, Generation, Point, Quadtree, Rect};
use crate::support::Cancelled;
use crate::world::{Change, Command, World};

/// A `Watch` that can be kept.
pub(crate) type SharedWatch = Rc<dyn Fn(f64) -> Result<(), Cancelled>>;

/// All that a layer shares with its clones but the cells.
#[derive(Clone)]
pub(super) struct Settings {
    /// Of the file that it was opened from.
    pub path: Option<PathBuf>,
    pub selection: Option<Rect>,
    pub algorithm: Algorithm,
    /// A step is `base` to the power of `exponent`.
    pub base: u64,
    pub exponent: i64,
    /// Whether B3/S23 was asked for as "Life", which Golly then goes on calling it.
    pub is_called_life: bool,
    /// Of each state, if the script has set any.
    pub colours: Vec<[i64; 3]>,
}

impl Settings {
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

    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        if std::mem::replace(&mut self.algorithm, algorithm) != algorithm {
            (self.base, self.exponent) = (algorithm.default_base(), 0);
        }
    }
}

pub(super) struct Layer {
    pub settings: Settings,
    world: World,
    /// The world's, which is asked for with every cell.
    info: WorldInfo,
    canvas: Canvas,
    /// Of the whole world, if it has not changed since.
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
        let (info, canvas) = (world.info(), Canvas::default());
        let settings = Settings::new(Algorithm::of(info.rule));
        Ok(Self { settings, world, info, canvas, count: None, earlier_start: None, watch })
    }

    pub fn info(&self) -> WorldInfo {
        self.info
    }

    /// With every edit made.
    pub fn world(&mut self) -> Result<&mut World> {
        if let Some(edits) = self.canvas.take_edits(self.info.grid)? {
            self.count = None;
            // Not even a script that has been stopped loses them.
            self.world.apply(edits.into(), crate::support::UNWATCHED).inspect_err(|_| self.canvas.forget())?;
        }
        Ok(&mut self.world)
    }

    pub fn apply(&mut self, command: impl Into<Command>) -> Result<()> {
        self.change_with(|world, watch| world.apply(command.into(), watch))
    }

    fn change_with(&mut self, change: impl FnOnce(&mut World, crate::support::Watch) -> Result<()>) -> Result<()> {
        self.world()?;
        self.canvas.forget();
        let outcome = change(&mut self.world, &*self.watch);
        (self.info, self.count) = (self.world.info(), None);
        outcome
    }

    /// Replaces the world, and all that led to it.
    pub fn begin(&mut self, start: Start) -> Result<()> {
        self.change_with(|world, watch| world.begin(Change::Load(start), watch))?;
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
            array.cells.iter_mut().for_each(|(_, state)| *state = (*state).min(highest.into()));
            tree = array.tree(info.rule)?;
        }
        let has_run = self.first_generation() < self.info.generation.min(info.generation);
        let earlier_start = if has_run { Some(self.first_cells()?) } else { None };
        self.begin(Start { about: self.world.history().about(), ..start_with(info, tree.into()) })?;
        self.earlier_start = earlier_start;
        Ok(())
    }

    fn first_generation(&self) -> Generation {
        self.earlier_start.as_ref().map_or_else(|| self.world.history().start(), |start| start.generation)
    }

    /// The world as it was before it first ran.
    fn first_cells(&mut self) -> Result<Start> {
        if let Some(start) = &self.earlier_start {
            return Ok(start.clone());
        }
        let (watch, first) = (self.watch.clone(), self.first_generation());
        let world = self.world()?;
        let about = world.history().about();
        world.excursion(&*watch, |excursion| {
            let cells = excursion.visit(excursion.history.moment_at(first), &*watch)?;
            Ok(Start { about: about.clone(), ..start_with(cells.info(), cells.tree(None, &*watch)?.into()) })
        })
    }

    pub fn reset(&mut self) -> Result<()> {
        if self.info.generation == self.first_generation() {
            return Ok(());
        }
        let start = self.first_cells()?;
        self.begin(start)
    }

    #[inline]
    fn make_room_for(&mut self, cell: Point) -> Result<()> {
        ensure!(self.info.grid.room().holds(cell), "the cell {},{} is outside the {}", cell.x, cell.y, self.info.grid);
        if self.canvas.is_full() {
            self.world()?;
            self.canvas.forget();
        }
        Ok(())
    }

    #[inline]
    pub fn get(&mut self, cell: Point) -> Result<u8> {
        self.make_room_for(cell)?;
        self.canvas.get(self.world.cells(), cell)
    }

    #[inline]
    pub fn set(&mut self, cell: Point, state: i64) -> Result<()> {
        self.make_room_for(cell)?;
        self.canvas.set(self.world.cells(), cell, checked_state(state, self.info.rule)?)
    }

    pub fn check_rect(&self, rect: Rect) -> Result<Rect> {
        ensure!(self.info.grid.room().contains(rect), "the rectangle reaches outside the {}", self.info.grid);
        Ok(rect)
    }

    /// Of a rectangle, or of the whole world.
    pub fn count(&mut self, within: Option<Rect>) -> Result<Count> {
        self.world()?;
        match (within, self.count) {
            (None, Some(count)) => Ok(count),
            (None, None) => Ok(*self.count.insert(self.world.cells().count(None, &*self.watch)?)),
            _ => self.world.cells().count(within, &*self.watch),
        }
    }

    /// Golly counts the marks of History and Super too.
    pub fn population(&mut self) -> Result<u128> {
        Ok(if self.info.rule.has_marks() { self.tree(None)?.population() } else { self.count(None)?.population })
    }

    pub fn tree(&mut self, within: Option<Rect>) -> Result<Quadtree> {
        self.world()?;
        self.world.cells().tree(within, &*self.watch)
    }

    pub fn cells(&mut self, within: Rect) -> Result<CellArray> {
        let (Count { population, bounds, .. }, mut array) =
            (self.count(Some(within))?, CellArray::empty_under(self.info.rule));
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

    /// As in Golly, time stands still in an empty world.
    pub fn run(&mut self, generations: u64) -> Result<()> {
        if generations == 0 || self.count(None)?.bounds.is_none() {
            return Ok(());
        }
        self.apply(Command::Advance(generations))
    }
}
