//! Decides which engine gets each world and each change.

use std::time::Instant;

use anyhow::{Context, Result};

use super::list::{EngineList, EngineSlot};
use super::ranking::{PatternKind, Ranking};
use super::trials::EngineTrials;
use crate::engine::contract::{Abilities, ActivityWait, Engine, GpuWork, Inspect, Preferences};
use crate::engine::frame::Frame;
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineChoice, EngineKind, Keyframe, Stepped, TooLarge, WorldInfo,
};
use crate::life::{Conversion, Point, Quadtree, Rect, Span};
use crate::support::{Cancelled, UNWATCHED, Watch};

/// Asked for so many generations at once, a small pattern goes to HashLife without waiting for a trial.
const LONG_LEAP: u64 = 1 << 13;

pub(crate) struct AutoEngine {
    list: EngineList,
    choice: EngineChoice,
    ranking: Ranking,
    trials: EngineTrials,
    /// What the world looked like when it was loaded. It no longer counts as small once it has been asked for a long
    /// leap.
    pattern_kind: PatternKind,
    /// Whether the world may be on an engine that is not allowed to have it.
    is_misplaced: bool,
}

impl AutoEngine {
    /// `first` starts with the world, and should be the engine with the widest limits.
    pub(super) fn new(
        choice: EngineChoice,
        ranking: Ranking,
        first: (Abilities, Box<dyn Engine>),
        others: Vec<EngineSlot>,
    ) -> Self {
        let list = EngineList::new(first, others);
        let trials = EngineTrials::new(list.slots.len(), false);
        Self { list, choice, ranking, trials, pattern_kind: PatternKind::Small, is_misplaced: true }
    }

    /// Opens the GPU now, and not when it is first needed. A software adapter is left shut unless its engine was
    /// chosen.
    pub fn open_gpu(&mut self) -> Result<()> {
        let is_wanted = self.choice.kind().map_or_else(|| self.ranking.has_hardware(), |kind| kind == EngineKind::Gpu);
        self.list.place_of(EngineKind::Gpu).filter(|_| is_wanted).map_or(Ok(()), |place| self.list.get(place).map(drop))
    }

    /// The engines that may have a world, the likeliest first. If the chosen one can run it, that is the only one.
    fn allowed(&self, info: WorldInfo, pattern_kind: PatternKind) -> Vec<usize> {
        let if_able = |kind: EngineKind| {
            self.list
                .place_of(kind)
                .filter(|&place| (self.list.slots[place].abilities.check)(info.grid, info.rule).is_ok())
        };
        match self.choice.kind().and_then(if_able) {
            Some(chosen) => vec![chosen],
            None => self.ranking.engines(info, pattern_kind).iter().copied().filter_map(if_able).collect(),
        }
    }

    /// The engine that a world must go to, unless the active one may have it.
    fn required_for(&self, info: WorldInfo) -> Option<usize> {
        let allowed = self.allowed(info, self.pattern_kind);
        allowed.first().copied().filter(|_| !allowed.contains(&self.list.active()))
    }

    fn rivals(&self) -> Vec<usize> {
        self.allowed(self.info(), self.pattern_kind).into_iter().filter(|&place| place != self.list.active()).collect()
    }

    fn move_to_required(&mut self, watch: Watch) -> Result<()> {
        self.is_misplaced = true;
        self.required_for(self.info()).map_or(Ok(()), |place| self.list.move_to(place, watch))?;
        self.is_misplaced = false;
        Ok(())
    }

    /// Moves an open plane to the engine that is the fastest at steps of this length, as far as that is known.
    fn seek_a_faster_engine(&mut self, limit: u64, watch: Watch) -> Result<()> {
        if limit >= LONG_LEAP && self.pattern_kind == PatternKind::Small {
            if let Some(hashlife) =
                self.list.place_of(EngineKind::HashLife).filter(|place| self.rivals().contains(place))
            {
                self.list.move_to(hashlife, watch)?;
            }
            self.pattern_kind = PatternKind::Ordered;
        }
        if self.trials.is_any_due(self.list.active()) {
            let rivals = self.rivals();
            self.trials.hold(&mut self.list, &rivals, &self.ranking, limit, watch)?;
        }
        Ok(())
    }

    /// Runs work on the active engine, and on each rival in turn if that fails, as when a plane outgrows the GPU. If
    /// all fail, the error is that of the earliest in the list, since that one says what to do.
    fn on_any<T>(&mut self, watch: Watch, work: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        let (mut failed, mut error) = match work(&mut *self.list.engine) {
            Err(error) if !error.is::<Cancelled>() => (self.list.active(), error),
            outcome => return outcome,
        };
        for rival in self.rivals() {
            match self.list.move_to(rival, watch).map(|()| work(&mut *self.list.engine)) {
                Ok(Err(cancelled)) | Err(cancelled) if cancelled.is::<Cancelled>() => return Err(cancelled),
                Ok(Err(another)) if rival < failed => {
                    failed = rival;
                    error = another;
                }
                Ok(Ok(done)) => {
                    if rival > failed {
                        log::warn!("{error:#}; going on with the {}", self.list.slots[rival].abilities.kind);
                    }
                    return Ok(done);
                }
                Ok(Err(_)) | Err(_) => {}
            }
        }
        Err(error)
    }
}

impl Inspect for AutoEngine {
    fn info(&self) -> WorldInfo {
        self.list.engine.info()
    }

    fn details(&self) -> Details {
        Details { compiling: self.list.compiling(), ..self.list.engine.details() }
    }

    fn frame(&self) -> Frame {
        self.list.engine.frame()
    }

    fn mark_activity(&mut self, wait: ActivityWait, watch: Watch) -> Result<()> {
        self.list.engine.mark_activity(wait, watch)
    }

    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count> {
        self.list.engine.count(within, watch)
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        self.list.engine.read(within, watch, sink)
    }

    fn gpu(&mut self) -> Option<&mut dyn GpuWork> {
        self.list.engine.gpu()
    }

    fn tree(&mut self, within: Option<Rect>, watch: Watch) -> Result<Quadtree> {
        self.list.engine.tree(within, watch)
    }
}

impl Engine for AutoEngine {
    fn reset(&mut self, info: WorldInfo, mut contents: Contents, watch: Watch) -> Result<()> {
        info.grid.check_rule(info.rule)?;
        let pattern_kind = PatternKind::of(info, &contents);
        let mut first_error = None;
        for place in self.allowed(info, pattern_kind) {
            match self.list.enter(place, |engine| engine.reset(info, contents.again(), watch)) {
                Ok(()) => {
                    self.trials = EngineTrials::new(self.list.slots.len(), self.trials.is_in_view);
                    self.pattern_kind = pattern_kind;
                    self.is_misplaced = false;
                    return Ok(());
                }
                // Parts can be read only once, but an engine that is missing or too small has read none.
                Err(error) if error.is::<TooLarge>() || !self.list.is_made(place) => {
                    let largest_side = |error: &anyhow::Error| error.downcast_ref::<TooLarge>()?.largest_side;
                    let offers_more = |first| largest_side(first).is_some_and(|side| Some(side) < largest_side(&error));
                    if first_error.as_ref().is_none_or(offers_more) {
                        first_error = Some(error);
                    }
                }
                Err(error) if error.is::<Cancelled>() => return Err(error),
                Err(error) => return Err(first_error.unwrap_or(error)),
            }
        }
        Err(first_error.context("no engine can run this world")?)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let after = edit.info_after(self.info());
        let changes_the_kind = matches!(edit, Edit::SetGrid(_) | Edit::SetRule(_));
        let Some(place) = changes_the_kind.then(|| self.required_for(after)).flatten() else {
            return self.on_any(UNWATCHED, |engine| engine.edit(edit));
        };
        let tree = self.tree(None, UNWATCHED)?.converted(Conversion::between(self.info().rule, after.rule));
        let cells = if let Edit::SetGrid(grid) = edit { tree.inside(grid.rect()) } else { tree }.into();
        self.list.enter(place, |engine| engine.reset(after, Contents::Cells(&cells, Point::default()), UNWATCHED))
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        if self.is_misplaced {
            self.move_to_required(watch)?;
        }
        if !self.info().grid.is_open() {
            return self.on_any(watch, |engine| engine.step(limit, watch));
        }
        self.seek_a_faster_engine(limit, watch)?;
        let started = Instant::now();
        let compiled = self.list.compiling();
        let stepped = self.on_any(watch, |engine| engine.step(limit, watch))?;
        self.trials.note_step(stepped.generations, started.elapsed().saturating_sub(self.list.compiling() - compiled));
        Ok(stepped)
    }

    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe> {
        self.list.engine.keep(unwanted)
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let place = self.list.place_of(keyframe.engine).context("that keyframe is another engine's")?;
        self.list.enter(place, |engine| engine.restore(keyframe))?;
        // If it cannot move, the next step says why.
        self.move_to_required(UNWATCHED).ok();
        Ok(())
    }

    fn configure(&mut self, preferences: &Preferences) {
        self.list.configure(preferences);
        self.trials.is_in_view = preferences.shares_with_frames;
        if let Some(choice) = preferences.engine.filter(|&choice| choice != self.choice) {
            self.choice = choice;
            // If it cannot move, the next step says why.
            self.move_to_required(UNWATCHED).ok();
        }
    }
}
