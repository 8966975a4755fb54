//! The texture engine's state, and the order in which its parts work.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::cells::CellTextures;
use super::cluster_sorter::ClusterSorter;
use super::count::Counter;
use super::dispatcher::{Dispatcher, Work};
use super::edit::{Target, Writer};
use super::edit_check::{check_edits, check_soup};
use super::extent::Extent;
use super::growth::{grown, margin, next_check, room_for};
use super::keyframe::TextureKeyframe;
use super::read::read_spans;
use super::shaders::Shader;
use super::step::{BegunStep, Kernels, ShapeRecords, StepContext, Stepper, Tuner, Tuning, Workload};
use super::transfer::zero_in_bands;
use crate::engine::census_tile::CensusTile;
use crate::engine::contract::{Abilities, ActivityWait, Engine, GpuWork, Inspect, Preferences};
use crate::engine::frame::{Frame, FrameCells, TextureFrame, new_revision};
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineKind, HotSpot, Keyframe, Skipping, Stepped, WorldInfo,
};
use crate::engine::shape::{Shape, ShapeTiming};
use crate::gpu::Gpu;
use crate::life::{Conversion, Density, Generation, Grid, GridSize, Pattern, Point, Rect, Rule, Soup, Span};
use crate::support::{UNWATCHED, Watch};

pub(crate) struct TextureEngine {
    dispatcher: Dispatcher,
    cells: CellTextures,
    info: WorldInfo,
    pub(super) stepper: Stepper,
    counter: Counter,
    sorter: Option<ClusterSorter>,
    /// The generation until which an open plane has room, if that is known.
    has_room_until: Option<Generation>,
    revision: u64,
    preferences: Preferences,
    /// What the tuning asked for, which the preferences can only forbid.
    usual_skipping: Skipping,
}

impl TextureEngine {
    pub const ABILITIES: Abilities = Abilities {
        kind: EngineKind::Gpu,
        check: Grid::check_rule,
        start_up: Duration::from_millis(400),
        loading_time: |population, bounds| {
            let seconds = population as f64 * 3e-8 + bounds.area() as f64 * 2e-10;
            (bounds.area() < 10u128.pow(13) && population < 1 << 32).then(|| Duration::from_secs_f64(seconds))
        },
    };

    /// Starts as one dead cell.
    pub fn new(gpu: Arc<Gpu>, tuning: Tuning) -> Result<Self> {
        let info = WorldInfo { grid: Grid::torus(GridSize::ONE), rule: Rule::life(), generation: 0 };
        tuning.check(gpu.hardware, &gpu.info.name)?;
        let mut dispatcher = Dispatcher::new(gpu.clone(), tuning.band_cells)?;
        check_edits(&mut dispatcher)?;
        Ok(Self {
            cells: CellTextures::new(&gpu, info.grid, info.rule)?,
            info,
            stepper: Stepper::new(tuning),
            counter: Counter::new(&gpu),
            sorter: None,
            has_room_until: None,
            revision: new_revision(),
            preferences: Preferences::default(),
            usual_skipping: tuning.skipping,
            dispatcher,
        })
    }

    /// Starts from the shapes that `records` has, and adds to those by timing others as it steps.
    pub fn with_tuner(mut self, records: ShapeRecords) -> Self {
        self.stepper.shapes.tuner = Some(Tuner::new(records, &self.dispatcher.gpu.info));
        self
    }

    /// Makes a change that outdates the frame on show, with no drawing in between.
    fn publish(&mut self, change: impl FnOnce(&mut Self)) {
        let slot = self.preferences.slot.clone();
        let changed = || {
            change(self);
            self.revision = new_revision();
            self.frame()
        };
        match slot {
            Some(slot) => slot.replace(changed),
            None => drop(changed()),
        }
    }

    /// Builds a world in the other texture, or in new ones, and only then lets it take over.
    fn rebuild(
        &mut self,
        info: WorldInfo,
        extent: Extent,
        watch: Watch,
        build: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let cells = self.cells.or_new(&self.dispatcher.gpu, extent, info.rule)?;
        if cells.current() != self.cells.current() {
            zero_in_bands(&mut self.dispatcher, &cells, watch)?;
        }
        // Even if this is cancelled, a sleeping tile no longer has the same cells in both textures.
        self.stepper.forget();
        build(&mut Writer { dispatcher: &mut self.dispatcher, cells: &cells, target: Target::Other, watch })?;
        self.adopt(cells.swapped(), info);
        Ok(())
    }

    fn adopt(&mut self, cells: CellTextures, info: WorldInfo) {
        // Rates from a small grid, which mostly measure latency, would be far off for a large one.
        if info.rule != self.info.rule || cells.grid() != self.cells.grid() {
            self.dispatcher.pacer.forget_rates(|work| matches!(work, Work::Dense(_) | Work::Sparse | Work::Larger));
        }
        self.stepper.set_rule(info.rule);
        self.stepper.forget();
        self.has_room_until = None;
        self.publish(|engine| {
            engine.cells = cells;
            engine.info = info;
        });
    }

    /// Moves the cells to another extent or rule, at the same coordinates.
    fn convert(&mut self, info: WorldInfo, extent: Extent) -> Result<()> {
        let old = self.cells.clone();
        let conversion = Conversion::between(self.info.rule, info.rule);
        if conversion != Conversion::All || extent.rect() != old.extent().rect() {
            return self.rebuild(info, extent, UNWATCHED, |writer| writer.copy(&old, conversion));
        }
        self.adopt(old.or_new(&self.dispatcher.gpu, extent, info.rule)?, info);
        Ok(())
    }

    /// Edits the present cells. `added` holds every cell that may come alive.
    fn write(&mut self, added: Option<Rect>, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
        added.map_or(Ok(()), |added| self.grow_to_hold(added))?;
        self.stepper.forget();
        write(&mut Writer {
            dispatcher: &mut self.dispatcher,
            cells: &self.cells,
            target: Target::Current,
            watch: UNWATCHED,
        })?;
        self.publish(|_| ());

        // An edit that has room needs no new count of the whole plane, which matters while drawing.
        if let Some((added, until)) = added.zip(self.has_room_until) {
            let extent = self.cells.extent();
            let has_room = margin(extent, room_for(added, self.info)) >= 0;
            self.has_room_until = has_room.then(|| until.min(next_check(extent, added, self.info)));
        }
        Ok(())
    }

    fn grow_to_hold(&mut self, rect: Rect) -> Result<()> {
        let extent = self.cells.extent();
        let generation = self.info.generation;
        if margin(extent, rect) >= 0 {
            return Ok(());
        }
        let needed = self.count(Some(extent.rect()), UNWATCHED)?.bounds.map_or(rect, |bounds| bounds.union(rect));
        grown(extent, needed).and_then(|extent| self.convert(self.info, extent)).with_context(|| {
            let Grid { size, edges } = extent.grid;
            format!("the {} cannot grow past {size} at generation {generation}", edges.surface())
        })
    }

    /// Grows an open plane if that is due, and says how many steps are then safe.
    fn make_room(&mut self) -> Result<u64> {
        let now = self.info.generation;
        if !self.info.grid.can_grow() {
            return Ok(u64::MAX);
        } else if let Some(until) = self.has_room_until.filter(|&until| until > now) {
            return Ok(until - now);
        }
        let mut until = Generation::MAX;
        if let Some(bounds) = self.count(Some(self.cells.extent().rect()), UNWATCHED)?.bounds {
            self.grow_to_hold(room_for(bounds, self.info))?;
            until = next_check(self.cells.extent(), bounds, self.info);
        }
        self.has_room_until = Some(until);
        Ok(until - now)
    }

    /// Grows the plane after a change and not before the next step, so that the extent at a generation never depends on
    /// what follows. If that fails, the next step tries again and reports it.
    fn make_room_early(&mut self) {
        self.make_room().ok();
    }

    fn split<'a>(&'a mut self, watch: Watch<'a>) -> (&'a mut Stepper, StepContext<'a>) {
        (
            &mut self.stepper,
            StepContext { dispatcher: &mut self.dispatcher, cells: &self.cells, info: self.info, watch },
        )
    }

    fn workload(&self) -> Workload {
        Workload { hardware: self.dispatcher.gpu.hardware, extent: self.cells.grid(), rule: self.info.rule }
    }

    /// Whether the world is stepping in the way that the tuner makes faster, and may try other shapes meanwhile.
    fn is_tuning(&self) -> bool {
        // lavapipe compiles a shader on its queue, which would stop the frames for seconds.
        let would_stall = self.preferences.shares_with_frames && self.dispatcher.gpu.is_software();
        let is_free = !(self.preferences.keeps_shape || would_stall || self.stepper.shapes.tuning.fixes_shape());
        is_free && self.stepper.passes().is_some_and(|passes| passes.was_dense)
    }

    /// Times the candidate that `pick` gives, if any, which overwrites the other texture.
    fn try_shape(
        &mut self,
        watch: Watch,
        pick: impl FnOnce(&mut Tuner, &StepContext, &mut Kernels) -> Result<Option<Shape>>,
    ) -> Result<Option<ShapeTiming>> {
        let (stepper, mut context) = self.split(watch);
        let Some(tuner) = &mut stepper.shapes.tuner else { return Ok(None) };
        let Some(shape) = pick(tuner, &context, &mut stepper.kernels)? else { return Ok(None) };
        let timing = tuner.try_out(&mut context, &mut stepper.kernels, shape);
        stepper.shapes.in_use = None;
        stepper.forget();
        timing.map(Some)
    }
}

impl Inspect for TextureEngine {
    fn info(&self) -> WorldInfo {
        self.info
    }

    fn details(&self) -> Details {
        let layout = self.cells.layout();
        Details {
            engine: EngineKind::Gpu,
            area: self.cells.extent().rect(),
            host_bytes: 0,
            extent: self.cells.grid(),
            awake_share: self
                .stepper
                .passes()
                .and_then(|passes| passes.awake_share(layout, self.stepper.shapes.tuning.skipping)),
            keyframe_bytes: layout.texture_bytes(),
            compiling: self.stepper.kernels.total,
            shape: Some(self.stepper.shapes.shape(self.workload())),
        }
    }

    fn frame(&self) -> Frame {
        let WorldInfo { rule, generation, .. } = self.info;
        // Reading a cell costs about as much as taking it through a whole pass.
        let depth = self.stepper.shapes.shape(self.workload()).depth;
        let stepped = self.dispatcher.budget(Work::Dense(depth)) / u64::from(depth);
        let counted = self.dispatcher.budget_for_cells(Work::Shader(Shader::Count), self.cells.layout().padded_cells());
        let wake_log = self.stepper.passes().and_then(|passes| passes.wake_log());
        let textures = TextureFrame { cells: self.cells.clone(), cells_per_slice: stepped.max(counted), wake_log };
        Frame {
            cells: FrameCells::Textures(textures),
            extent: self.cells.grid(),
            area: self.cells.extent().rect(),
            rule,
            generation,
            revision: self.revision,
            is_steady: true,
            shows_activity: self.stepper.other_is_comparable(),
        }
    }

    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count> {
        let extent = self.cells.extent();
        let generation = self.info.generation;
        let wake_log = self.stepper.passes().and_then(|passes| passes.wake_log());
        let mut count_of =
            |rect| self.counter.count(&mut self.dispatcher, &self.cells, wake_log.as_ref(), generation, rect, watch);
        let count = count_of(within.unwrap_or(extent.rect()))?;
        match count.bounds {
            // The hash is of places within the rectangle, and those shift when an open plane grows.
            Some(bounds) if within.is_none() && extent.grid.can_grow() => count_of(bounds),
            _ => Ok(count),
        }
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        read_spans(&mut self.dispatcher, &self.cells, within, watch, sink)
    }

    /// Steps into the other texture and does not swap, so that the two differ just where cells are active.
    fn mark_activity(&mut self, _: ActivityWait, watch: Watch) -> Result<()> {
        if !self.stepper.other_is_comparable() {
            let (stepper, mut context) = self.split(watch);
            let BegunStep { last, .. } = stepper.begin_look_ahead(&mut context)?;
            self.publish(|engine| engine.dispatcher.pacer.submit_without_waiting(last));
        }
        self.dispatcher.pacer.wait_for_room()
    }

    fn gpu(&mut self) -> Option<&mut dyn GpuWork> {
        Some(self)
    }
}

impl GpuWork for TextureEngine {
    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        self.mark_activity(ActivityWait::Unlimited, watch)?;
        self.counter.differences(&mut self.dispatcher, &self.cells, watch)
    }

    fn sort_clusters(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(CensusTile) -> Result<()>,
    ) -> Result<()> {
        let rule = self.info.rule.unmarked();
        let sorter = self.sorter.take().filter(|sorter| sorter.rule == rule);
        let sorter = sorter.map_or_else(|| ClusterSorter::new(&self.dispatcher.gpu, rule), Ok)?;
        self.sorter.insert(sorter).sort_clusters(&mut self.dispatcher, &self.cells, within, watch, sink)
    }

    fn warm_up(&mut self, generations: u64, watch: Watch) -> Result<()> {
        if generations > 0 {
            let (stepper, mut context) = self.split(watch);
            stepper.warm_up(&mut context, generations)?;
        }
        self.finish()
    }

    fn tune(&mut self, watch: Watch, report: &mut dyn FnMut(ShapeTiming)) -> Result<()> {
        let workload = self.workload();
        self.stepper.shapes.tuner.as_mut().context("this engine has no tuner")?.restart(workload);
        for done in 0.. {
            // How many there will be is not known; about a dozen are left at any time.
            let progress = f64::from(done) / f64::from(done + 12);
            watch(progress)?;
            match self.try_shape(&|_| watch(progress), |tuner, _, _| Ok(tuner.next_candidate(workload)))? {
                Some(timing) => report(timing),
                None => break,
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.dispatcher.pacer.wait_for_all()?;
        // Polling also frees the textures that were dropped while they were in use.
        self.dispatcher.gpu.poll(wgpu::PollType::Poll)?;
        self.stepper.passes_mut().map_or(Ok(()), |passes| passes.activity.collect())
    }
}

impl Engine for TextureEngine {
    fn reset(&mut self, info: WorldInfo, contents: Contents, watch: Watch) -> Result<()> {
        let mut population = 0;
        let mut stamp_all = |writer: &mut Writer, parts: &mut dyn Iterator<Item = Result<(Arc<Pattern>, Point)>>| {
            writer.fill(writer.cells.extent().rect(), Soup::EMPTY)?;
            for part in parts {
                let (pattern, at) = part?;
                writer.stamp(&pattern, at, false)?;
                population += pattern.population();
            }
            Ok(())
        };
        match contents {
            Contents::Soup(soup, shape) => {
                let shaped = shape.on(info.grid, soup)?;
                self.rebuild(info, info.grid.into(), watch, |writer| {
                    writer.seed(&shaped)?;
                    if shape.is_plain() { Ok(()) } else { check_soup(writer.dispatcher, writer.cells, &shaped) }
                })?;
                population = (shaped.filled.area() as f64 * soup.density.fraction()) as u64;
            }
            Contents::Cells(cells, at) => {
                cells.check_expandable()?;
                let mut extent = info.grid.into();
                let bounds = cells.bounds().map(|bounds| bounds.shifted(at));
                if let Some(bounds) = bounds.filter(|&bounds| margin(extent, bounds) < 0) {
                    extent =
                        grown(extent, room_for(bounds, info)).context("the cells lie too far apart for the GPU")?;
                }
                let parts = &mut std::iter::once_with(|| cells.spans_at(at));
                self.rebuild(info, extent, watch, |writer| stamp_all(writer, parts))?;
            }
            Contents::Patterns { extent: size, parts } => {
                self.rebuild(info, Grid { size, ..info.grid }.into(), watch, |writer| stamp_all(writer, parts))?;
            }
        }
        if let Some(passes) = self.stepper.passes_mut() {
            passes.activity.expect_sparse(population < self.cells.grid().size.cells() / 200);
        }
        self.make_room_early();
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::SetRule(rule) => self.convert(WorldInfo { rule, ..self.info }, self.cells.extent())?,
            Edit::SetGrid(grid) => self.convert(WorldInfo { grid, ..self.info }, grid.into())?,
            Edit::Fill { rect, soup } => {
                let added = (soup.density != Density::EMPTY).then_some(rect);
                self.write(added, |writer| writer.fill(rect, soup))?;
            }
            Edit::Add { cells, at, cleared } => {
                let (pattern, at) = cells.spans_at(at)?;
                self.write(pattern.bounds().map(|bounds| bounds.shifted(at)), |writer| {
                    cleared.iter().try_for_each(|&rect| writer.fill(rect, Soup::EMPTY))?;
                    writer.stamp(&pattern, at, false)
                })?;
            }
            Edit::Erase { pattern, at } => self.write(None, |writer| writer.stamp(pattern, at, true))?,
        }
        self.make_room_early();
        Ok(())
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        let limit = limit.min(self.make_room()?);
        if self.is_tuning() {
            self.try_shape(watch, Tuner::poll)?;
        }
        let started = Instant::now();
        let (stepper, mut context) = self.split(watch);
        let BegunStep { last, passes, stepped, .. } = stepper.begin_step(&mut context, limit)?;
        self.publish(|engine| {
            engine.dispatcher.pacer.submit_without_waiting(last);
            engine.info.generation += stepped.generations;
            if passes % 2 == 1 {
                engine.cells.swap();
            }
        });
        self.dispatcher.pacer.wait_for_room()?;
        if let Some(passes) = self.stepper.passes_mut() {
            passes.activity.note_time(started.elapsed());
        }
        if self.is_tuning()
            && let Some(tuner) = &mut self.stepper.shapes.tuner
        {
            tuner.allowance.earn(started.elapsed());
        }
        self.make_room_early();
        Ok(stepped)
    }

    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe> {
        TextureKeyframe::take(&mut self.dispatcher, &self.cells, self.info, unwanted)
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kept = TextureKeyframe::inside(keyframe)?;
        self.rebuild(kept.info, kept.extent, UNWATCHED, |writer| kept.copy_to_other(writer.dispatcher, writer.cells))
    }

    fn configure(&mut self, preferences: &Preferences) {
        let before = std::mem::replace(&mut self.preferences, preferences.clone());
        if preferences.shares_with_frames {
            self.dispatcher.share_with_frames();
        }
        self.stepper.shapes.tuning.skipping =
            if preferences.never_skips { Skipping::Never } else { self.usual_skipping };
        if let Some(passes) = self.stepper.passes_mut().filter(|_| before.never_skips != preferences.never_skips) {
            passes.activity.expect_sparse(true);
        }
        if !before.has_the_slot_of(preferences) {
            self.publish(|_| ());
        }
    }
}
