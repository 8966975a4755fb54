//! The texture engine's state, and the order in which its parts work.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::cells::CellTextures;
use super::count::Counter;
use super::dispatcher::{Dispatcher, Work};
use super::edit::{Target, Writer};
use super::edit_check::{check_edits, check_soup};
use super::growth::margin;
use super::growth::{grown, next_check, room_for};
use super::keyframe::TextureKeyframe;
use super::read::read_spans;
use super::shaders::Shader;
use super::sieve::Sieve;
use super::step::{Begun, ShapeRecords, Stepper, Tuner, Tuning};
use super::transfer::zero_in_bands;
use crate::engine::contract::{Engine, Inspect};
use crate::engine::frame::{Frame, FrameCells, FrameSlot, TextureFrame, new_revision};
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineKind, HotSpot, Keyframe, Position, Preference, Stepped,
};
use crate::engine::shape::Trial;
use crate::engine::sifted::SiftedTile;
use crate::gpu::Gpu;
use crate::life::Conversion;
use crate::life::{Density, Generation, Grid, GridSize, Rect, Rule, Soup, Span};
use crate::support::{UNWATCHED, Watch};

pub(crate) struct TextureEngine {
    dispatcher: Dispatcher,
    cells: CellTextures,
    position: Position,
    pub(super) stepper: Stepper,
    counter: Counter,
    sieve: Option<Sieve>,
    /// The generation until which an open plane has room, if that is known.
    has_room_until: Option<Generation>,
    revision: u64,
    slot: Option<Arc<FrameSlot>>,
    adapter: Arc<str>,
}

impl TextureEngine {
    /// Starts as one dead cell.
    pub fn new(gpu: Arc<Gpu>, tuning: Tuning) -> Result<Self> {
        let position = Position { grid: Grid::torus(GridSize::ONE), rule: Rule::life(), generation: 0 };
        let mut dispatcher = Dispatcher::new(gpu.clone(), tuning.band_cells)?;
        check_edits(&mut dispatcher)?;
        Ok(Self {
            cells: CellTextures::new(&gpu, position.grid, position.rule)?,
            position,
            stepper: Stepper::new(&gpu, tuning)?,
            counter: Counter::new(&gpu),
            sieve: None,
            has_room_until: None,
            revision: new_revision(),
            slot: None,
            adapter: gpu.info.name.as_str().into(),
            dispatcher,
        })
    }

    /// Starts from the shapes that `records` has, and adds to those by timing others as it steps.
    pub fn with_tuner(mut self, records: ShapeRecords) -> Self {
        self.stepper.tuner = Some(Tuner::new(records, &self.dispatcher.gpu.info));
        self
    }

    /// Makes a change that outdates the frame on show, with no drawing in between.
    fn publish(&mut self, change: impl FnOnce(&mut Self)) {
        let slot = self.slot.clone();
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
        position: Position,
        extent: Grid,
        watch: Watch,
        build: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let cells = self.cells.or_new(&self.dispatcher.gpu, extent, position.rule)?;
        if cells.current() != self.cells.current() {
            zero_in_bands(&mut self.dispatcher, &cells, watch)?;
        }
        // Even if this is cancelled, a sleeping tile no longer has the same cells in both textures.
        self.stepper.forget();
        build(&mut Writer { dispatcher: &mut self.dispatcher, cells: &cells, target: Target::Other, watch })?;
        self.adopt(cells.swapped(), position);
        Ok(())
    }

    fn adopt(&mut self, cells: CellTextures, position: Position) {
        // Rates from a small grid, which mostly measure latency, would be far off for a large one.
        if position.rule != self.position.rule || cells.grid() != self.cells.grid() {
            self.dispatcher.pacer.forget_rates(|work| matches!(work, Work::Dense(_) | Work::Sparse | Work::Larger));
        }
        self.stepper.forget();
        self.has_room_until = None;
        self.publish(|engine| {
            engine.cells = cells;
            engine.position = position;
        });
    }

    /// Moves the cells to another extent or rule, at the same coordinates.
    fn convert(&mut self, position: Position, extent: Grid) -> Result<()> {
        let (old, conversion) = (self.cells.clone(), Conversion::between(self.position.rule, position.rule));
        if conversion != Conversion::All || extent.size != old.grid().size {
            return self.rebuild(position, extent, UNWATCHED, |writer| writer.copy(&old, conversion));
        }
        self.adopt(old.or_new(&self.dispatcher.gpu, extent, position.rule)?, position);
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
            let extent = self.cells.grid();
            let has_room = margin(extent, room_for(added, self.position)) >= 0;
            self.has_room_until = has_room.then(|| until.min(next_check(extent, added, self.position)));
        }
        Ok(())
    }

    fn grow_to_hold(&mut self, rect: Rect) -> Result<()> {
        let (extent, generation) = (self.cells.grid(), self.position.generation);
        if margin(extent, rect) >= 0 {
            return Ok(());
        }
        grown(extent, rect).and_then(|size| self.convert(self.position, Grid { size, ..extent })).with_context(|| {
            format!("the {} cannot grow past {} at generation {generation}", extent.edges.surface(), extent.size)
        })
    }

    /// Grows an open plane if that is due, and says how many steps are then safe.
    fn make_room(&mut self) -> Result<u64> {
        let now = self.position.generation;
        if !self.position.grid.can_grow() {
            return Ok(u64::MAX);
        } else if let Some(until) = self.has_room_until.filter(|&until| until > now) {
            return Ok(until - now);
        }
        let mut until = Generation::MAX;
        if let Some(bounds) = self.count(Some(self.cells.grid().rect()), UNWATCHED)?.bounds {
            self.grow_to_hold(room_for(bounds, self.position))?;
            until = next_check(self.cells.grid(), bounds, self.position);
        }
        self.has_room_until = Some(until);
        Ok(until - now)
    }

    /// Keeps the extent the same at a generation whether or not a step follows. If it fails, it is
    /// tried again and reported before the next step.
    fn make_room_early(&mut self) {
        self.make_room().ok();
    }
}

impl Inspect for TextureEngine {
    fn position(&self) -> Position {
        self.position
    }

    fn details(&self) -> Details {
        let layout = self.cells.layout();
        Details {
            engine: EngineKind::Gpu,
            adapter: self.adapter.clone(),
            area: self.cells.grid().rect(),
            memo_bytes: 0,
            extent: self.cells.grid(),
            awake_share: self.stepper.awake_share(layout),
            keyframe_bytes: layout.texture_bytes(),
            compiling: self.stepper.kernels.total,
            shape: Some(self.stepper.shape(self.cells.grid(), self.position.rule)),
        }
    }

    fn frame(&self) -> Frame {
        let Position { rule, generation, .. } = self.position;
        // Reading a cell costs about as much as taking it through a whole pass.
        let depth = self.stepper.shape(self.cells.grid(), rule).depth;
        let stepped = self.dispatcher.budget(Work::Dense(depth)) / u64::from(depth);
        let cells_per_slice = stepped.max(self.dispatcher.budget(Work::Shader(Shader::Count)));
        let textures = TextureFrame { cells: self.cells.clone(), cells_per_slice, wake_log: self.stepper.wake_log() };
        Frame {
            cells: FrameCells::Textures(textures),
            extent: self.cells.grid(),
            area: self.cells.grid().rect(),
            rule,
            generation,
            revision: self.revision,
            is_steady: true,
            shows_activity: self.stepper.previous_is_valid(),
        }
    }

    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count> {
        let (extent, generation) = (self.cells.grid(), self.position.generation);
        let wake_log = self.stepper.wake_log();
        let mut count_of =
            |rect| self.counter.count(&mut self.dispatcher, &self.cells, wake_log.as_ref(), generation, rect, watch);
        let count = count_of(within.unwrap_or(extent.rect()))?;
        match count.bounds {
            // The hash is of places within the rectangle, and those shift when an open plane grows.
            Some(bounds) if within.is_none() && extent.can_grow() => count_of(bounds),
            _ => Ok(count),
        }
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        read_spans(&mut self.dispatcher, &self.cells, within, watch, sink)
    }

    /// Steps into the other texture and does not swap, so that the two differ just where cells are active.
    fn mark_activity(&mut self, watch: Watch) -> Result<()> {
        if let Some(last) = self.stepper.begin_look_ahead(&mut self.dispatcher, &self.cells, self.position, watch)? {
            self.publish(|engine| engine.dispatcher.pacer.submit_without_waiting(last));
        }
        self.dispatcher.pacer.wait_for_room()
    }

    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        self.mark_activity(watch)?;
        self.counter.differences(&mut self.dispatcher, &self.cells, watch)
    }

    fn sift(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(SiftedTile) -> Result<()>,
    ) -> Result<()> {
        let rule = self.position.rule.unmarked();
        let sieve = self.sieve.take().filter(|sieve| sieve.rule == rule);
        let sieve = sieve.map_or_else(|| Sieve::new(&self.dispatcher.gpu, rule), Ok)?;
        self.sieve.insert(sieve).sift(&mut self.dispatcher, &self.cells, within, watch, sink)
    }

    fn warm_up(&mut self, generations: u64) -> Result<()> {
        if generations > 0 {
            self.stepper.warm_up(&mut self.dispatcher, &self.cells, self.position, generations)?;
        }
        self.finish()
    }

    fn tune(&mut self, watch: Watch) -> Result<Vec<Trial>> {
        self.stepper.tune_fully(&mut self.dispatcher, &self.cells, self.position, watch)
    }

    fn finish(&mut self) -> Result<()> {
        self.dispatcher.pacer.wait_for_all()?;
        // Polling also frees the textures that were dropped while they were in use.
        self.dispatcher.gpu.poll(wgpu::PollType::Poll)?;
        self.stepper.collect_activity()
    }
}

impl Engine for TextureEngine {
    fn reset(&mut self, position: Position, contents: Contents, watch: Watch) -> Result<()> {
        let mut population = 0;
        match contents {
            Contents::Soup(soup, shape) => {
                let shaped = shape.on(position.grid, soup)?;
                self.rebuild(position, position.grid, watch, |writer| {
                    writer.seed(&shaped)?;
                    if shape.is_plain() { Ok(()) } else { check_soup(writer.dispatcher, writer.cells, &shaped) }
                })?;
                population = (shaped.filled.area() as f64 * soup.density.fraction()) as u64;
            }
            Contents::Cells(cells, at) => {
                cells.check_expandable()?;
                let (mut extent, bounds) = (position.grid.size, cells.bounds().map(|bounds| bounds.shifted(at)));
                if let Some(bounds) = bounds.filter(|&bounds| margin(position.grid, bounds) < 0) {
                    extent =
                        grown(position.grid, bounds).context("the cells lie too far from the origin for the GPU")?;
                }
                let parts = &mut std::iter::once_with(|| cells.spans_at(at));
                return self.reset(position, Contents::Patterns { extent, parts }, watch);
            }
            Contents::Patterns { extent, parts } => {
                self.rebuild(position, Grid { size: extent, ..position.grid }, watch, |writer| {
                    writer.fill(extent.rect(), Soup::EMPTY)?;
                    for part in parts {
                        let (pattern, at) = part?;
                        writer.stamp(&pattern, at, false)?;
                        population += pattern.population();
                    }
                    Ok(())
                })?;
            }
        }
        self.stepper.expect_sparse(population < self.cells.grid().size.cells() / 200);
        self.make_room_early();
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::SetRule(rule) => self.convert(Position { rule, ..self.position }, self.cells.grid())?,
            Edit::SetGrid(grid) => self.convert(Position { grid, ..self.position }, grid)?,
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
        let started = Instant::now();
        self.stepper.tune_a_little(&mut self.dispatcher, &self.cells, self.position)?;
        let Begun { last, passes, stepped } =
            self.stepper.begin_step(&mut self.dispatcher, &self.cells, self.position, limit, watch)?;
        self.publish(|engine| {
            engine.dispatcher.pacer.submit_without_waiting(last);
            engine.position.generation += stepped.generations;
            if passes % 2 == 1 {
                engine.cells.swap();
            }
        });
        self.dispatcher.pacer.wait_for_room()?;
        self.stepper.note_time(started.elapsed());
        self.make_room_early();
        Ok(stepped)
    }

    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe> {
        TextureKeyframe::take(&mut self.dispatcher, &self.cells, self.position, unwanted)
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kept = TextureKeyframe::inside(keyframe)?;
        self.rebuild(kept.position, kept.extent, UNWATCHED, |writer| {
            kept.copy_to_other(writer.dispatcher, writer.cells)
        })
    }

    fn prefer(&mut self, preference: Preference) {
        match preference {
            Preference::Skipping(skipping) => self.stepper.set_skipping(skipping),
            Preference::ShareWithFrames => {
                self.dispatcher.share_with_frames();
                // lavapipe compiles a shader on its queue, which would stop the frames for seconds.
                self.stepper.tunes &= !self.dispatcher.gpu.is_software();
            }
            Preference::KeepShape => self.stepper.tunes = false,
            Preference::ShowActivity(_) | Preference::Engine(_) => {}
        }
    }

    fn show_in(&mut self, slot: Option<Arc<FrameSlot>>) {
        self.slot = slot;
        self.publish(|_| ());
    }
}
