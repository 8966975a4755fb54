//! An engine and its keyframes, which together can be set to any moment of a history.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::command::Change;
use super::history::{History, Moment};
use super::keyframes::Keyframes;
use super::perform::{effort_of, perform};
use crate::engine::{Contents, Engine, Inspect, Stepped, TooLarge, WorldInfo};
use crate::life::{Cells, Generation, GridSize, Point, Rule};
use crate::support::Watch;

/// Strokes with the same ink are drawn together, up to this many.
pub(super) const MAX_STROKES: usize = 256;

/// The cells of one moment, kept outside the engine.
pub(crate) struct Checkpoint<'a> {
    pub moment: Moment,
    pub extent: GridSize,
    pub rule: Rule,
    /// Whole rows, counted from the extent's top-left corner; or one tree, where it lies.
    pub parts: &'a mut dyn Iterator<Item = Result<Cells>>,
}

pub(crate) struct Playhead {
    pub(super) engine: Box<dyn Engine>,
    pub(super) keyframes: Keyframes,
    /// The moment that the engine's cells are at, once it has any.
    at: Option<Moment>,
    /// The time spent on steps and edits since the last soup, load or checkpoint.
    working_time: Duration,
}

impl Playhead {
    pub(super) fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, keyframes: Keyframes::new(), at: None, working_time: Duration::ZERO }
    }

    pub fn at(&self) -> Option<Moment> {
        self.at
    }

    pub fn working_time(&self) -> Duration {
        self.working_time
    }

    /// How many keyframes there are, and their bytes.
    pub fn keyframe_usage(&self) -> (usize, u64) {
        self.keyframes.usage()
    }

    /// Whether a step back can start from a keyframe, and need not replay the whole run.
    pub fn can_rewind(&self) -> bool {
        self.keyframes.has_room_for(self.engine.details().keyframe_bytes)
    }

    pub(super) fn replace_engine(&mut self, engine: Box<dyn Engine>) {
        self.keyframes.clear();
        self.engine = engine;
        self.at = None;
    }

    /// Leaves whatever history it was in for the soup or load that a history's present rests on.
    pub fn load_start(&mut self, history: &History, watch: Watch) -> Result<()> {
        self.perform(&[history.change(history.root())?], watch)?;
        self.enter(history.moment_of(history.root()));
        Ok(())
    }

    /// Leaves whatever history it was in for a checkpoint of this one.
    pub fn load_checkpoint(&mut self, history: &History, checkpoint: Checkpoint, watch: Watch) -> Result<()> {
        let Checkpoint { moment, extent, rule, parts } = checkpoint;
        let info = WorldInfo { grid: history.grid_at(moment), rule, generation: moment.generation };
        info.grid.check_rule(rule)?;
        let mut parts =
            parts.map(|part| part.and_then(|part| rule.check_state(part.highest_state()).map(|()| part))).peekable();
        let tree = parts.next_if(|part| matches!(part, Ok(Cells::Tree { .. }))).transpose()?;
        let parts = &mut parts.map(|part| part?.spans_at(extent.rect().corner()));
        let contents =
            tree.as_ref().map_or(Contents::Patterns { extent, parts }, |tree| Contents::Cells(tree, Point::default()));
        // The parts can be read only once, so the keyframes give way beforehand.
        self.keyframes.clear();
        self.engine.reset(info, contents, watch)?;
        self.enter(moment);
        Ok(())
    }

    fn enter(&mut self, moment: Moment) {
        self.keyframes.clear();
        self.at = Some(moment);
        self.working_time = Duration::ZERO;
    }

    /// Sets the cells to any moment, by replaying from the nearest state that leads there.
    pub(super) fn visit(&mut self, history: &History, target: Moment, watch: Watch) -> Result<()> {
        let mut from = self.at.filter(|&at| history.leads_to(at, target));
        if from == Some(target) {
            return Ok(());
        }
        if let Some((moment, keyframe)) = self.keyframes.nearest(history, target)
            && Some(*moment) > from
        {
            self.engine.restore(keyframe)?;
            from = Some(*moment);
            self.at = from;
            self.keyframes.note_restart();
        }

        let path = history.path(from, target);
        let first = from.unwrap_or_else(|| history.moment_of(path[0])).generation;
        let report =
            |generation: Generation| watch((generation - first) as f64 / (target.generation - first).max(1) as f64);
        let step_to = |playhead: &mut Self, goal: Generation| -> Result<()> {
            while let now = playhead.engine.info().generation
                && now < goal
            {
                playhead.step(history, goal - now, &|_| report(now))?;
            }
            Ok(())
        };
        for ids in path.chunk_by(|_, &next| history.extends_drawing(next)).flat_map(|ids| ids.chunks(MAX_STROKES)) {
            let changes = ids.iter().map(|&id| history.change(id)).collect::<Result<Vec<_>>>()?;
            let moment = history.moment_of(ids[ids.len() - 1]);
            if changes[0].starts_at().is_none() {
                step_to(self, moment.generation)?;
            }
            report(moment.generation)?;
            self.perform(&changes, &|_| report(moment.generation))?;
            self.arrive_after(&changes[0], history, moment);
        }
        step_to(self, target.generation)
    }

    /// One piece of an advance. Returns its generations.
    pub(super) fn step(&mut self, history: &History, limit: u64, watch: Watch) -> Result<u64> {
        let started = Instant::now();
        let from = self.at.expect("only a known state is stepped");
        let Stepped { generations, effort } = self.retry_without_keyframes(|engine| engine.step(limit, watch))?;
        let moment = Moment { generation: from.generation + generations, ..from };
        self.at = Some(moment);
        self.keyframes.offer(effort, &mut *self.engine, history, moment);
        self.working_time += started.elapsed();
        Ok(generations)
    }

    /// Changes the cells. Once the history has the change, [`Playhead::arrive_after`] names the result.
    pub(super) fn perform(&mut self, changes: &[Change], watch: Watch) -> Result<()> {
        let started = Instant::now();
        self.retry_without_keyframes(|engine| perform(engine, changes, watch))?;
        self.working_time += started.elapsed();
        if changes[0].starts_at().is_some() {
            self.working_time = Duration::ZERO;
            self.keyframes.note_restart();
        }
        Ok(())
    }

    pub(super) fn arrive_after(&mut self, change: &Change, history: &History, moment: Moment) {
        self.at = Some(moment);
        self.keyframes.offer(effort_of(change), &mut *self.engine, history, moment);
    }

    /// Keyframes give way when the cells need their memory.
    fn retry_without_keyframes<T>(&mut self, attempt: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        match attempt(&mut *self.engine) {
            Err(error) if error.is::<TooLarge>() && self.keyframes.usage().0 > 0 => {
                self.keyframes.clear();
                <dyn Inspect>::finish(&mut *self.engine)?;
                attempt(&mut *self.engine)
            }
            outcome => outcome,
        }
    }
}
