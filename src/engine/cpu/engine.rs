//! The CPU engine's side of the contract. A change that can fail is refused beforehand, or made in a new world.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fearless_simd::Level;

use super::budget::Budget;
use super::kernel::CpuKernel;
use super::seams::pieces;
use super::store::TileStore;
use super::threads::among_threads;
use super::tile::{Place, Plane};
use super::tiled_world::TiledWorld;
use super::{read, write};
use crate::engine::contract::{Abilities, ActivityWait, Engine, Inspect, Preferences};
use crate::engine::frame::{Frame, FrameCells, new_revision};
use crate::engine::messages::{Contents, Count, Details, Edit, EngineKind, Keyframe, Skipping, Stepped, WorldInfo};
use crate::life::{Density, Grid, GridSize, Merge, Quadtree, Rect, Span};
use crate::support::{UNWATCHED, Watch};

/// How long a step goes on taking passes.
const SLICE: Duration = Duration::from_millis(10);
/// The clock is read after so much work, in passes of one tile.
const WORK_BETWEEN_READINGS: usize = 200;

struct TileKeyframe {
    info: WorldInfo,
    places: Vec<Place>,
    planes: Vec<Plane>,
}

pub(crate) struct CpuEngine {
    world: TiledWorld,
    budget: Budget,
    skipping: Skipping,
    /// The cells that differ two generations on, if those have been found.
    activity: Option<Quadtree>,
    revision: u64,
    preferences: Preferences,
}

impl CpuEngine {
    pub const ABILITIES: Abilities = Abilities {
        kind: EngineKind::Cpu,
        check: Grid::check_rule,
        start_up: Duration::ZERO,
        loading_time: |population, _| Duration::try_from_secs_f64(population as f64 * 1e-8).ok(),
    };

    /// Starts as an empty plane.
    pub fn new(most_bytes: u64, skipping: Skipping) -> Self {
        Self {
            world: TiledWorld::empty(WorldInfo::empty_plane()),
            budget: Budget { bytes: most_bytes },
            skipping,
            activity: None,
            revision: new_revision(),
            preferences: Preferences::default(),
        }
    }

    /// The name of the vector instructions that it uses on this machine.
    pub fn instructions() -> &'static str {
        match Level::new() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "AVX2",
            _ if cfg!(target_arch = "aarch64") => "NEON",
            _ => "128-bit vectors",
        }
    }

    /// Whether it steps a dense world faster than the texture engine does with no real GPU.
    pub fn outruns_a_software_adapter(info: WorldInfo) -> bool {
        // Across twisted joins it takes one generation a pass, where a shader of a Life-like rule takes several.
        // Its adders cost more with every neighbour, and a shader's hardly do.
        CpuKernel::of(info.rule).is_some()
            && info.rule.reach()[1] <= 3
            && !(info.grid.edges.is_twisted() && info.rule.sees_only_live_neighbours())
    }

    fn empty_world(&self, info: WorldInfo) -> Result<TiledWorld> {
        info.grid.check_rule(info.rule)?;
        let world = TiledWorld::empty(info);
        if world.never_rests {
            self.check_room_to_fill(info, 0, info.grid.rect())?;
        }
        Ok(world)
    }

    fn check_room_to_fill(&self, WorldInfo { grid, rule, .. }: WorldInfo, existing: usize, rect: Rect) -> Result<()> {
        let Some(rect) = grid.possible_part(rect) else { return Ok(()) };
        let tiles = (existing as u128 + Place::count_in(rect)).min(Place::count_in(grid.room()));
        self.budget.check(rule, tiles, rect)
    }

    fn check_room_to_step(&self) -> Result<()> {
        let TiledWorld { info, store, never_rests, .. } = &self.world;
        if *never_rests {
            return self.check_room_to_fill(*info, 0, self.world.area());
        }
        store.extent.map_or(Ok(()), |extent| self.budget.check(info.rule, store.index.len() as u128, extent))
    }

    fn after_a_change(&mut self) {
        // A frame without its activity, between two with it, would flicker.
        let shows_activity = self.preferences.shows_activity && self.is_in_view();
        self.activity = if shows_activity { self.find_activity(UNWATCHED).ok() } else { None };
        self.publish();
    }

    /// Whether a window is waiting for frames. Nothing else looks at the slot.
    fn is_in_view(&self) -> bool {
        self.preferences.shares_with_frames && !self.preferences.holds_frames_back && self.preferences.slot.is_some()
    }

    fn publish(&mut self) {
        self.revision = new_revision();
        // A frame takes longer to make than several steps.
        if let Some(slot) = self.preferences.slot.as_ref().filter(|_| self.is_in_view()) {
            let frame = self.frame();
            slot.replace(|| frame);
        }
    }

    fn frame_of(&self, tree: Quadtree) -> Frame {
        let WorldInfo { grid, rule, generation } = self.world.info;
        Frame {
            cells: FrameCells::Tree { tree, activity: self.activity.clone().unwrap_or_default() },
            extent: grid,
            area: self.world.area(),
            rule,
            generation,
            revision: self.revision,
            is_steady: true,
            shows_activity: self.activity.is_some(),
        }
    }

    fn find_activity(&self, watch: Watch) -> Result<Quadtree> {
        let mut later = self.world.clone();
        // Only the last two generations of all have none that are two further on.
        later.info.generation %= 2;
        let goal = later.info.generation + 2;
        while later.info.generation < goal {
            later.step(goal - later.info.generation, watch)?;
        }
        Ok(read::tree(&self.world, Rect::PLANE, watch)?
            .merged(&read::tree(&later, Rect::PLANE, watch)?, Merge::Difference))
    }

    /// Goes on from a first pass until the slice of time is over. Returns the tiles that it has stepped.
    fn step_on(&mut self, goal: u64) -> usize {
        let started = Instant::now();
        let mut tiles = 0;
        let mut work = 0;
        while self.world.info.generation < goal && self.check_room_to_step().is_ok() {
            work += self.world.work_of_a_pass();
            // So much work in one pass takes longer than a slice.
            if work >= WORK_BETWEEN_READINGS && (std::mem::take(&mut work) > 100_000 || started.elapsed() > SLICE) {
                break;
            }
            tiles += self.world.awake_tiles();
            self.world.step(goal - self.world.info.generation, UNWATCHED).expect("nothing cancels it");
        }
        tiles
    }
}

impl Inspect for CpuEngine {
    fn info(&self) -> WorldInfo {
        self.world.info
    }

    fn details(&self) -> Details {
        let area = self.world.area();
        let store = &self.world.store;
        let awake_share = self.world.awake_tiles() as f64 / Place::count_in(area) as f64;
        Details {
            engine: EngineKind::Cpu,
            extent: Grid { size: GridSize::nearest_to(area), ..self.world.info.grid },
            area,
            awake_share: Some(awake_share).filter(|&share| share < 1.0),
            keyframe_bytes: ((1 + store.index.len()) * (store.present.bits * size_of::<Plane>() + size_of::<Place>()))
                as u64,
            host_bytes: (store.index.tiles.len() * TileStore::bytes_of_a_tile(store.present.bits)) as u64,
            compiling: Duration::ZERO,
            shape: None,
        }
    }

    fn frame(&self) -> Frame {
        self.frame_of(read::tree(&self.world, Rect::PLANE, UNWATCHED).expect("nothing cancels it"))
    }

    fn mark_activity(&mut self, _: ActivityWait, watch: Watch) -> Result<()> {
        if self.activity.is_none() {
            self.activity = Some(self.find_activity(watch)?);
            self.publish();
        }
        Ok(())
    }

    fn count(&mut self, within: Option<Rect>, _: Watch) -> Result<Count> {
        Ok(read::count(&mut self.world, within))
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        read::read(&self.world, within, watch, sink)
    }

    fn tree(&mut self, within: Option<Rect>, watch: Watch) -> Result<Quadtree> {
        let Some(within) = within else { return Ok(read::tree(&self.world, Rect::PLANE, watch)?) };
        pieces(self.world.info.grid, within).into_iter().try_fold(Quadtree::default(), |tree, piece| {
            let part = read::tree(&self.world, piece.rect, watch)?
                .shifted(piece.source.offset(-piece.rect.x, -piece.rect.y))?;
            Ok(tree.merged(&part, Merge::Add))
        })
    }
}

impl Engine for CpuEngine {
    fn reset(&mut self, info: WorldInfo, contents: Contents, watch: Watch) -> Result<()> {
        let mut world = self.empty_world(info)?;
        match contents {
            Contents::Soup(soup, shape) => {
                let shaped = shape.on(info.grid, soup)?;
                if soup.density != Density::EMPTY {
                    self.check_room_to_fill(info, 0, shaped.filled)?;
                    write::seed(&mut world, &shaped, watch)?;
                }
            }
            Contents::Cells(cells, at) => {
                self.budget.check_cells(info.rule, 0, cells, at)?;
                write::add(&mut world, cells, at, watch)?;
            }
            Contents::Patterns { extent, parts } => {
                self.check_room_to_fill(info, 0, extent.rect())?;
                for part in parts {
                    let (pattern, at) = part?;
                    write::stamp(&mut world, &pattern, at, |state| state, watch)?;
                }
            }
        }
        self.world = world;
        self.after_a_change();
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let info = edit.info_after(self.world.info);
        let existing = self.world.store.index.len();
        match edit {
            Edit::SetRule(_) | Edit::SetGrid(_) => {
                let kept = if matches!(edit, Edit::SetGrid(_)) { info.grid.rect() } else { info.grid.room() };
                self.budget.check(info.rule, existing as u128, info.grid.rect())?;
                let mut world = self.empty_world(info)?;
                write::copy(&mut world, &self.world, kept);
                self.world = world;
            }
            Edit::Fill { rect, soup } if soup.density == Density::EMPTY => write::clear(&mut self.world, rect),
            Edit::Fill { rect, soup } => {
                self.check_room_to_fill(info, existing, rect)?;
                write::fill(&mut self.world, rect, soup, UNWATCHED)?;
            }
            Edit::Add { cells, at, cleared } => {
                self.budget.check_cells(info.rule, existing, cells, at)?;
                for &rect in cleared {
                    write::clear(&mut self.world, rect);
                }
                write::add(&mut self.world, cells, at, UNWATCHED)?;
            }
            Edit::Erase { pattern, at } => write::erase(&mut self.world, pattern, at),
        }
        self.after_a_change();
        Ok(())
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        watch(0.0)?;
        let never_skips = self.preferences.never_skips || self.skipping == Skipping::Never;
        self.world.never_rests = never_skips || self.world.info.rule.fills_empty_space();
        self.check_room_to_step()?;
        let first = self.world.info.generation;
        let mut tiles = self.world.awake_tiles();
        if self.world.step(limit, watch)? < limit {
            tiles += among_threads(self.world.work_of_a_pass(), || self.step_on(first + limit));
        }
        self.after_a_change();
        // A keyframe takes about as long as four passes of Life over every tile, and is said to cost an effort of four.
        let effort = (tiles * self.world.method.cost()) as f64 / (1 + self.world.store.index.len()) as f64;
        Ok(Stepped { generations: self.world.info.generation - first, effort })
    }

    fn keep(&mut self, _: Option<Keyframe>) -> Result<Keyframe> {
        let store = &self.world.store;
        let mut places = Vec::new();
        let mut planes = Vec::new();
        planes.try_reserve_exact(store.index.len() * store.present.bits)?;
        for (id, place) in store.index.all().filter(|&(id, _)| !store.present.is_empty(id)) {
            places.push(place);
            planes.extend_from_slice(store.present.cells(id));
        }
        let contents = Box::new(TileKeyframe { info: self.world.info, places, planes });
        Ok(Keyframe { bytes: self.details().keyframe_bytes, engine: EngineKind::Cpu, contents })
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kept: &TileKeyframe = keyframe.contents.downcast_ref().context("that keyframe is another engine's")?;
        self.world = TiledWorld::empty(kept.info);
        self.world.store.reserve(kept.places.len());
        for (&place, planes) in kept.places.iter().zip(kept.planes.chunks(kept.info.rule.bit_planes() as usize)) {
            self.world.cells_at(place).copy_from_slice(planes);
        }
        self.after_a_change();
        Ok(())
    }

    fn configure(&mut self, preferences: &Preferences) {
        let was_in_view = self.is_in_view();
        let has_a_new_slot =
            !std::mem::replace(&mut self.preferences, preferences.clone()).has_the_slot_of(preferences);
        match &preferences.slot {
            Some(_) if self.is_in_view() && (has_a_new_slot || !was_in_view) => self.after_a_change(),
            // The frame that is there would keep another engine's cells in memory.
            Some(slot) if has_a_new_slot => slot.replace(|| self.frame_of(Quadtree::default())),
            _ => {}
        }
    }
}
