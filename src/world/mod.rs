//! A world: the engine's cells, kept in step with a history of commands.

mod access;
mod command;
mod growth;
mod history;
mod keyframes;
mod perform;
#[cfg(test)]
pub(crate) mod tests;

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::{TextureEngine, TooLarge};
use crate::life::{Generation, Soup};
use crate::support::{Cancelled, UNWATCHED, Watch};
use growth::Growth;
use keyframes::Keyframes;

pub(crate) use command::{Change, Command};
pub(crate) use history::{History, Moment, Timeline};
pub(crate) use keyframes::DEFAULT_KEYFRAME_BUDGET;

/// Hears each command once it has been applied. An advance arrives in pieces.
pub(crate) type Listener = Box<dyn FnMut(&Command) + Send>;

pub(crate) struct World {
    pub engine: TextureEngine,
    pub history: History,
    /// What the engine's cells are. Outside a command this is the history's present, unless the
    /// world has just been resumed or a command failed halfway.
    pub at: Option<Moment>,
    pub keyframes: Keyframes,
    growth: Growth,
    pub listener: Option<Listener>,
    /// Whether viewers compare the two textures to show activity.
    keeps_previous: bool,
    /// Spent on steps and edits since the last soup or load.
    pub working_time: Duration,
}

impl World {
    /// The engine's one dead cell, until [`World::begin`].
    pub fn new(engine: TextureEngine) -> Self {
        let blank = Change::Soup { grid: engine.grid(), rule: engine.rule(), soup: Soup::EMPTY };
        let history = History::new(blank).expect("a soup begins a world");
        let (keyframes, growth) = (Keyframes::new(), Growth::default());
        Self {
            engine,
            history,
            at: None,
            keyframes,
            growth,
            listener: None,
            keeps_previous: false,
            working_time: Duration::ZERO,
        }
    }

    /// Starts from a soup or a load, with nothing to undo.
    pub fn begin(&mut self, first: Change, watch: Watch) -> Result<()> {
        let history = History::new(first.clone())?;
        self.perform(&first, watch)?;
        self.at = Some(history.moment());
        self.history = history;
        self.keyframes.clear();
        Ok(())
    }

    /// The one way in which the cells change. After an error the world is as it was, except that an
    /// advance or a seek that is cancelled stays where it had got to.
    pub fn apply(&mut self, command: Command, watch: Watch) -> Result<()> {
        let after = self.history.after(&command)?;
        let is_seen_throughout =
            matches!(command, Command::Advance(steps) if !self.keeps_previous || steps.is_multiple_of(2));
        if !is_seen_throughout {
            self.engine.slot().hold();
        }
        let outcome = match command {
            Command::Change(change) => self.change(change, watch),
            Command::Advance(_) => self.advance_to(after.now, watch),
            Command::Seek(generation) if generation > self.history.timeline().end => {
                let end = Command::Seek(self.history.timeline().end);
                self.history
                    .after(&end)
                    .and_then(|at_end| self.jump(end, at_end, watch))
                    .and_then(|()| self.advance_to(generation, watch))
            }
            _ => self.jump(command, after, watch),
        };
        outcome.and(self.show())
    }

    /// Brings the cells to the history's present.
    pub fn catch_up(&mut self, watch: Watch) -> Result<()> {
        self.visit(self.history.moment(), watch)
    }

    /// Prepares for visits to other moments that are neither seen nor recorded. The next command,
    /// or [`World::catch_up`] and [`World::show`], brings the cells back.
    pub fn leave_present(&mut self) {
        self.engine.slot().hold();
        self.keyframes.keep(&mut self.engine, &self.history, self.history.moment());
    }

    /// Sets the cells to any moment, by replaying from the nearest state that leads there.
    pub fn visit(&mut self, target: Moment, watch: Watch) -> Result<()> {
        let mut from = self.at.filter(|&at| self.history.leads_to(at, target));
        if from == Some(target) {
            return Ok(());
        }
        if let Some((moment, keyframe)) =
            self.keyframes.nearest(&self.history, target).filter(|(moment, _)| Some(*moment) > from)
        {
            self.engine.restore(keyframe)?;
            from = Some(*moment);
            self.arrive(*moment);
            self.keyframes.note_restart();
        }

        let path = self.history.path(from, target);
        let first = from.unwrap_or_else(|| self.history.moment_of(path[0])).generation;
        let progress = |generation: Generation| (generation - first) as f64 / (target.generation - first).max(1) as f64;
        let step_to = |world: &mut Self, generation: Generation| -> Result<()> {
            while world.generation() < generation {
                let fraction = progress(world.generation());
                world.step(generation - world.generation(), &|_| watch(fraction))?;
            }
            Ok(())
        };
        for event in path {
            let (change, moment) = (self.history.change(event).clone(), self.history.moment_of(event));
            if change.starts_at().is_none() {
                step_to(self, moment.generation)?;
            }
            self.perform(&change, &|_| watch(0.0))?;
            self.arrive_after_change(moment);
        }
        step_to(self, target.generation)
    }

    /// Ends a hold on the picture.
    pub fn show(&mut self) -> Result<()> {
        let looked_ahead = if self.keeps_previous { self.engine.look_ahead(UNWATCHED) } else { Ok(()) };
        self.engine.slot().release();
        looked_ahead
    }

    fn change(&mut self, change: Change, watch: Watch) -> Result<()> {
        if change.starts_at().is_none() {
            self.catch_up(watch)?;
        }
        self.perform(&change, watch)?;
        self.record(change.into())?;
        self.arrive_after_change(self.history.moment());
        Ok(())
    }

    fn advance_to(&mut self, goal: Generation, watch: Watch) -> Result<()> {
        self.catch_up(watch)?;
        let first = self.generation();
        while self.generation() < goal {
            let now = self.generation();
            let stop = self.history.next_mark().map_or(goal, |mark| mark.min(goal));
            let steps = self.step(stop - now, &|_| watch((now - first) as f64 / (goal - first) as f64))?;
            self.record(Command::Advance(steps))?;
            self.catch_up(UNWATCHED)?;
        }
        Ok(())
    }

    fn jump(&mut self, command: Command, to: Timeline, watch: Watch) -> Result<()> {
        let target = self.history.moment_in(to);
        let Err(error) = self.visit(target, watch) else { return self.record(command) };
        if let Some(reached) = self.at.filter(|&at| error.is::<Cancelled>() && self.history.leads_to(at, target)) {
            if !matches!(command, Command::Seek(_)) {
                self.record(command)?;
            }
            self.record(Command::Seek(reached.generation))?;
        }
        self.catch_up(UNWATCHED).and(Err(error))
    }

    fn record(&mut self, command: Command) -> Result<()> {
        let before = self.history.timeline();
        self.history.apply(&command)?;
        if let Some(listener) = self.listener.as_mut().filter(|_| command != Command::Seek(before.now)) {
            listener(&command);
        }
        Ok(())
    }

    pub fn arrive(&mut self, moment: Moment) {
        self.at = Some(moment);
        self.growth.forget();
    }

    fn arrive_after_change(&mut self, moment: Moment) {
        self.arrive(moment);
        let effort = perform::effort(self.history.change(moment.change));
        self.keyframes.offer(effort, &mut self.engine, &self.history, moment);
    }

    /// One piece of an advance.
    fn step(&mut self, limit: u64, watch: Watch) -> Result<u64> {
        let (started, effort) = (Instant::now(), self.engine.effort());
        let safe = self.make_room()?;
        let steps = self.engine.step(limit.min(safe), watch)?;
        let moment = Moment { generation: self.generation(), ..self.at.expect("only a known state is stepped") };
        self.at = Some(moment);
        // If this fails it is tried again, and reported, before the next step.
        self.make_room().ok();
        self.keyframes.offer(self.engine.effort() - effort, &mut self.engine, &self.history, moment);
        self.working_time += started.elapsed();
        Ok(steps)
    }

    fn make_room(&mut self) -> Result<u64> {
        self.retry_without_keyframes(|world| world.growth.make_room(&mut world.engine))
    }

    /// Keyframes give way when the cells need their memory.
    fn retry_without_keyframes<T>(&mut self, attempt: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match attempt(self) {
            Err(error) if error.is::<TooLarge>() && self.keyframes.usage().0 > 0 => {
                self.keyframes.clear();
                self.engine.gpu().wait(None)?;
                attempt(self)
            }
            outcome => outcome,
        }
    }

    fn perform(&mut self, change: &Change, watch: Watch) -> Result<()> {
        let started = Instant::now();
        self.retry_without_keyframes(|world| perform::perform(&mut world.engine, change, watch))?;
        self.working_time += started.elapsed();
        if change.starts_at().is_some() {
            self.working_time = Duration::ZERO;
            self.keyframes.note_restart();
        }
        self.growth.forget();
        self.make_room().ok();
        Ok(())
    }
}
