//! Decides which engine gets each world and each change.

use std::time::Instant;

use anyhow::{Context, Result};

use super::list::{EngineList, Listed};
use super::trials::EngineTrials;
use crate::engine::contract::{Abilities, Engine, GpuWork, Inspect, Patience, Preferences};
use crate::engine::frame::Frame;
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineChoice, EngineKind, Keyframe, Stepped, TooLarge, WorldInfo,
};
use crate::life::{Conversion, Point, Quadtree, Rect, Span};
use crate::support::{Cancelled, UNWATCHED, Watch};

pub(crate) struct AutoEngine {
    list: EngineList,
    choice: EngineChoice,
    trials: EngineTrials,
}

impl AutoEngine {
    /// The first engine is the one whose limits are the widest.
    pub(super) fn new(choice: EngineChoice, first: (Abilities, Box<dyn Engine>), others: Vec<Listed>) -> Self {
        Self { list: EngineList::new(first, others), choice, trials: EngineTrials::new(false) }
    }

    /// Does not wait until the GPU is needed.
    pub fn open_gpu(&mut self) -> Result<()> {
        self.list.place_of(EngineKind::Gpu).map_or(Ok(()), |place| self.list.get(place).map(drop))
    }

    /// The engines that may have a world: the chosen one if it can run that, and otherwise all that can.
    fn allowed(&self, WorldInfo { grid, rule, .. }: WorldInfo) -> Vec<usize> {
        let can_run = |&place: &usize| (self.list.listed[place].abilities.check)(grid, rule).is_ok();
        match self.choice.kind().and_then(|kind| self.list.place_of(kind)).filter(can_run) {
            Some(chosen) => vec![chosen],
            None => (0..self.list.listed.len()).filter(can_run).collect(),
        }
    }

    /// The engine that a world must go to, unless the active one may have it.
    fn required_for(&self, info: WorldInfo) -> Option<usize> {
        let allowed = self.allowed(info);
        allowed.first().copied().filter(|_| !allowed.contains(&self.list.active()))
    }

    fn rivals(&self) -> Vec<usize> {
        self.allowed(self.info()).into_iter().filter(|&place| place != self.list.active()).collect()
    }

    fn move_to_required(&mut self, watch: Watch) -> Result<()> {
        self.required_for(self.info()).map_or(Ok(()), |place| self.list.move_to(place, watch))
    }

    /// What one engine cannot do, another may, as when a plane outgrows the GPU. If all fail, the error is that of the
    /// earliest in the list, since that says what to do.
    fn on_any<T>(&mut self, watch: Watch, work: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        let (mut failed, mut error) = match work(&mut *self.list.engine) {
            Err(error) if !error.is::<Cancelled>() => (self.list.active(), error),
            outcome => return outcome,
        };
        for rival in self.rivals() {
            match self.list.move_to(rival, watch).map(|()| work(&mut *self.list.engine)) {
                Ok(Err(cancelled)) | Err(cancelled) if cancelled.is::<Cancelled>() => return Err(cancelled),
                Ok(Err(another)) if rival < failed => (failed, error) = (rival, another),
                Ok(Ok(done)) => {
                    if rival > failed {
                        log::warn!("{error:#}; going on with the {}", self.list.listed[rival].abilities.kind);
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

    fn mark_activity(&mut self, patience: Patience, watch: Watch) -> Result<()> {
        self.list.engine.mark_activity(patience, watch)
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
        let mut allowed = self.allowed(info);
        allowed.sort_by_key(|&place| !(self.list.listed[place].abilities.is_likely_fastest)(&contents));
        let mut first_error = None;
        for place in allowed {
            match self.list.enter(place, |engine| engine.reset(info, contents.again(), watch)) {
                Ok(()) => {
                    self.trials = EngineTrials::new(self.trials.is_in_view);
                    return Ok(());
                }
                // Parts can be read only once, but an engine that is missing or too small has read none.
                Err(error) if error.is::<TooLarge>() || !self.list.is_made(place) => {
                    _ = first_error.get_or_insert(error)
                }
                Err(error) if error.is::<Cancelled>() => return Err(error),
                Err(error) => return Err(first_error.unwrap_or(error)),
            }
        }
        Err(first_error.context("no engine can run this world")?)
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let after = edit.info_after(self.info());
        let Some(place) = self.required_for(after).filter(|_| matches!(edit, Edit::SetGrid(_) | Edit::SetRule(_)))
        else {
            return self.on_any(UNWATCHED, |engine| engine.edit(edit));
        };
        let tree = self.tree(None, UNWATCHED)?.converted(Conversion::between(self.info().rule, after.rule));
        let cells = if let Edit::SetGrid(grid) = edit { tree.inside(grid.rect()) } else { tree }.into();
        self.list.enter(place, |engine| engine.reset(after, Contents::Cells(&cells, Point::default()), UNWATCHED))
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        self.move_to_required(watch)?;
        if self.trials.is_due() {
            let rivals = self.rivals();
            self.trials.hold(&mut self.list, &rivals, limit, watch)?;
        }
        let (started, compiled) = (Instant::now(), self.list.compiling());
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
