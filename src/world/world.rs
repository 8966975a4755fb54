//! Applies commands to the cells and to the history together, and decides what viewers see meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::command::{Change, Command};
use super::draft::Draft;
use super::excursion::Excursion;
use super::history::History;
use super::playhead::{MAX_STROKES, Playhead};
use crate::engine::{ActivityWait, Details, Engine, FrameSlot, Inspect, Preferences, WorldInfo};
use crate::life::{Generation, LAST_GENERATION, Soup, Stroke};
use crate::support::{Cancelled, UNWATCHED, Watch};

/// Hears each command once it has been applied, with the generation that it led to. An advance arrives in pieces.
pub(crate) type Listener = Box<dyn FnMut(&Command, Generation) + Send>;

/// What viewers see while some work goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meanwhile {
    EachStage,
    LastPicture,
}

pub(crate) struct World {
    history: History,
    /// Outside a call it is at the history's present, unless a replay to there is unfinished.
    pub(super) playhead: Playhead,
    slot: Arc<FrameSlot>,
    listener: Option<Listener>,
    /// The commands that the listener has yet to hear, while a group is open.
    draft: Option<Draft>,
    preferences: Preferences,
}

impl World {
    /// A world of one dead cell, until [`World::begin`].
    pub fn new(mut engine: Box<dyn Engine>) -> Self {
        let WorldInfo { grid, rule, .. } = engine.info();
        let history = History::new(Change::uniform_soup(grid, rule, Soup::EMPTY)).expect("a soup begins a world");
        let slot = Arc::new(FrameSlot::new(engine.frame()));
        let preferences = Preferences { slot: Some(slot.clone()), ..Preferences::default() };
        engine.configure(&preferences);
        Self { history, playhead: Playhead::new(engine), slot, listener: None, draft: None, preferences }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn playhead(&self) -> &Playhead {
        &self.playhead
    }

    pub fn slot(&self) -> &Arc<FrameSlot> {
        &self.slot
    }

    pub fn cells(&mut self) -> &mut dyn Inspect {
        &mut *self.playhead.engine
    }

    pub fn info(&self) -> WorldInfo {
        self.playhead.engine.info()
    }

    pub fn details(&self) -> Details {
        self.playhead.engine.details()
    }

    pub fn generation(&self) -> Generation {
        self.info().generation
    }

    /// The preferences hold for later engines too.
    pub fn prefer(&mut self, change: impl FnOnce(&mut Preferences)) {
        change(&mut self.preferences);
        self.playhead.engine.configure(&self.preferences);
    }

    pub fn set_keyframe_budget(&mut self, bytes: u64) {
        self.playhead.keyframes.set_budget(bytes, &self.history);
    }

    pub fn set_listener(&mut self, listener: Option<Listener>) {
        self.listener = listener;
    }

    /// Whether every frame should tell active cells from settled ones.
    pub fn show_activity(&mut self, shows_activity: bool) -> Result<()> {
        self.prefer(|preferences| preferences.shows_activity = shows_activity);
        self.then_show(Meanwhile::EachStage, |_| Ok(()))
    }

    /// Starts from a soup or a load, with nothing to undo.
    pub fn begin(&mut self, first: Change, watch: Watch) -> Result<()> {
        self.reload(Some(History::new(first)?), |playhead, history| playhead.load_start(history, watch))
    }

    /// Calls `load` to set the cells to some moment of another history, or of this one. After an error the world is as
    /// it was; otherwise [`World::catch_up`] brings it to the present.
    pub fn reload<T>(
        &mut self,
        other: Option<History>,
        load: impl FnOnce(&mut Playhead, &History) -> Result<T>,
    ) -> Result<T> {
        self.then_show(Meanwhile::LastPicture, |world| {
            let loaded = load(&mut world.playhead, other.as_ref().unwrap_or(&world.history))?;
            if let Some(other) = other {
                world.history = other;
            }
            Ok(loaded)
        })
    }

    /// Moves to another engine, which has no cells until the world is reloaded or catches up.
    pub fn replace_engine(&mut self, mut engine: Box<dyn Engine>) {
        engine.configure(&self.preferences);
        self.playhead.replace_engine(engine);
    }

    /// The one way in which the present changes. After an error the world is as it was, except that
    /// a move in time that is cancelled stays at the generation that it had got to.
    pub fn apply(&mut self, command: Command, watch: Watch) -> Result<()> {
        let after = self.history.after(&command)?;
        let end = self.history.timeline().end;
        match command {
            Command::Change(change) => {
                self.then_show(Meanwhile::LastPicture, |world| world.change(vec![change], watch))
            }
            // A draft has only what a new run makes pointless.
            Command::Describe(_) => self.record(command).and_then(|()| self.commit_group()),
            Command::BeginGroup | Command::EndGroup => self.record(command),
            Command::Advance(steps) => {
                self.then_show(self.during_steps(steps), |world| world.advance_to(after.now, watch))
            }
            Command::Seek(generation) if generation > end => self.then_show(Meanwhile::LastPicture, |world| {
                world.jump(Command::Seek(end), watch)?;
                world.advance_to(generation, watch)
            }),
            _ => self.then_show(Meanwhile::LastPicture, |world| world.jump(command, watch)),
        }
    }

    /// The changes and advances from now on are one step of undo.
    pub fn begin_group(&mut self) -> Result<()> {
        self.record(Command::BeginGroup)?;
        self.draft = Some(Draft { committed: self.history.progress(), commands: Vec::new() });
        Ok(())
    }

    /// Tells the listener of the group's commands so far.
    pub fn commit_group(&mut self) -> Result<()> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        if let Some(listener) = &mut self.listener {
            for (command, generation) in &draft.commands {
                listener(command, *generation);
            }
        }
        if draft.committed != self.history.progress() {
            self.record(Command::EndGroup)?;
        }
        self.draft = Some(Draft { committed: self.history.progress(), commands: Vec::new() });
        Ok(())
    }

    pub fn end_group(&mut self) -> Result<()> {
        self.commit_group().map(|()| self.draft = None)
    }

    /// Advances by as much as suits one slice of time, from 1 to `limit`. Returns the generations.
    pub fn advance_some(&mut self, limit: u64, watch: Watch) -> Result<u64> {
        self.history.after(&Command::Advance(1))?;
        let limit = limit.min(LAST_GENERATION - self.history.timeline().now);
        self.then_show(self.during_steps(limit), |world| world.advance_piece(limit, watch))
    }

    /// Advances by so many generations and shows only the last, or stops short once some time has passed.
    pub fn leap(&mut self, generations: u64, time: Duration, watch: Watch) -> Result<()> {
        self.history.after(&Command::Advance(1))?;
        let started = Instant::now();
        let goal = self.generation().saturating_add(generations).min(LAST_GENERATION);
        self.then_show(Meanwhile::LastPicture, |world| {
            while world.generation() < goal && started.elapsed() < time {
                world.advance_piece(goal - world.generation(), watch)?;
            }
            Ok(())
        })
    }

    /// Starts another soup in the place of the one that was started last, so that one undo takes back both.
    pub fn replace_soup(&mut self, soup: Change, watch: Watch) -> Result<()> {
        self.history.after(&Command::Undo)?;
        self.then_show(Meanwhile::LastPicture, |world| {
            world.playhead.perform(std::slice::from_ref(&soup), watch)?;
            [Command::Undo, soup.clone().into()].into_iter().try_for_each(|command| world.record(command))?;
            world.playhead.arrive_after(&soup, &world.history, world.history.moment());
            Ok(())
        })
    }

    /// Applies a [`Change::Paint`] for each stroke, all in one go. They are undone together.
    pub fn paint(&mut self, strokes: &[Stroke], state: u8, continues: bool) -> Result<()> {
        let change = |(index, &stroke): (usize, &Stroke)| Change::paint(stroke, state, continues || index > 0);
        let changes: Vec<_> = strokes.iter().enumerate().map(change).collect();
        // A stroke looks right at every stage, except that it overwrites what activity is judged by.
        let meanwhile = if self.preferences.shows_activity { Meanwhile::LastPicture } else { Meanwhile::EachStage };
        self.then_show(meanwhile, |world| {
            changes.chunks(MAX_STROKES).try_for_each(|changes| world.change(changes.to_vec(), UNWATCHED))
        })
    }

    /// Brings the cells to the history's present.
    pub fn catch_up(&mut self, watch: Watch) -> Result<()> {
        self.then_show(Meanwhile::LastPicture, |world| world.go_to_present(watch))
    }

    /// Gives up an unfinished replay: the generation that the cells are at becomes the present.
    pub fn stay(&mut self) -> Result<()> {
        match self.playhead.at() {
            Some(at) if at != self.history.moment() => self.apply(Command::Seek(at.generation), UNWATCHED),
            _ => Ok(()),
        }
    }

    /// Lets `visit` set the cells to other moments, unseen and unrecorded, and then brings them back.
    pub fn excursion<T>(&mut self, watch: Watch, visit: impl FnOnce(&mut Excursion) -> Result<T>) -> Result<T> {
        self.then_show(Meanwhile::LastPicture, |world| {
            world.go_to_present(watch)?;
            let outcome = visit(&mut Excursion {
                history: &world.history,
                playhead: &mut world.playhead,
                must_keep_present: true,
            });
            let returned = world.go_to_present(watch);
            world.playhead.keyframes.unpin(&world.history);
            returned.and(outcome)
        })
    }

    /// An excursion for a world that is not needed afterwards, which spares the cost of coming back.
    pub fn last_excursion<T>(mut self, visit: impl FnOnce(&mut Excursion) -> Result<T>) -> Result<T> {
        visit(&mut Excursion { history: &self.history, playhead: &mut self.playhead, must_keep_present: false })
    }

    /// Runs work and shows its result.
    fn then_show<T>(&mut self, meanwhile: Meanwhile, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if meanwhile == Meanwhile::LastPicture {
            self.slot.hold();
        }
        let outcome = work(self);
        let shows_activity = self.preferences.shows_activity;
        let marked = if shows_activity { self.cells().mark_activity(ActivityWait::IfQuick, UNWATCHED) } else { Ok(()) };
        self.slot.release();
        outcome.and_then(|result| marked.map(|()| result))
    }

    /// A single step leaves nothing to judge activity by, until that has been marked afresh.
    fn during_steps(&self, steps: u64) -> Meanwhile {
        let ends_on_a_single_step = steps < u64::MAX && steps % 2 == 1;
        if self.preferences.shows_activity && ends_on_a_single_step {
            Meanwhile::LastPicture
        } else {
            Meanwhile::EachStage
        }
    }

    fn go_to_present(&mut self, watch: Watch) -> Result<()> {
        self.playhead.visit(&self.history, self.history.moment(), watch)
    }

    fn change(&mut self, changes: Vec<Change>, watch: Watch) -> Result<()> {
        if changes[0].starts_at().is_none() {
            self.go_to_present(watch)?;
        }
        self.playhead.perform(&changes, watch)?;
        if let Some(draft) = self.draft.as_mut().filter(|_| changes[0].starts_at().is_some()) {
            draft.commands.clear();
            self.history.cut_back_to(draft.committed);
            self.playhead.keyframes.forget_from(draft.committed.changes);
        }
        changes.iter().try_for_each(|change| self.record(change.clone().into()))?;
        self.playhead.arrive_after(&changes[0], &self.history, self.history.moment());
        Ok(())
    }

    fn advance_to(&mut self, goal: Generation, watch: Watch) -> Result<()> {
        self.go_to_present(watch)?;
        let first = self.generation();
        while let now = self.generation()
            && now < goal
        {
            self.advance_piece(goal - now, &|_| watch((now - first) as f64 / (goal - first) as f64))?;
        }
        Ok(())
    }

    /// Stops at the next edit of the timeline, and makes it.
    fn advance_piece(&mut self, limit: u64, watch: Watch) -> Result<u64> {
        self.go_to_present(watch)?;
        let limit = self.history.next_edit().map_or(limit, |edit| limit.min(edit - self.generation()));
        let steps = self.playhead.step(&self.history, limit, watch)?;
        self.record(Command::Advance(steps))?;
        self.go_to_present(UNWATCHED)?;
        Ok(steps)
    }

    fn jump(&mut self, command: Command, watch: Watch) -> Result<()> {
        let target = self.history.moment_in(self.history.after(&command)?);
        let Err(error) = self.playhead.visit(&self.history, target, watch) else { return self.record(command) };
        if error.is::<Cancelled>()
            && let Some(reached) = self.playhead.at().filter(|&at| self.history.leads_to(at, target))
        {
            if !matches!(command, Command::Seek(_)) {
                self.record(command)?;
            }
            self.record(Command::Seek(reached.generation))?;
        }
        self.go_to_present(UNWATCHED).and(Err(error))
    }

    fn record(&mut self, command: Command) -> Result<()> {
        let changes_nothing = command == Command::Seek(self.history.timeline().now);
        self.history.apply(&command)?;
        let now = self.history.timeline().now;
        match (self.listener.as_mut().filter(|_| !changes_nothing), &mut self.draft) {
            (Some(_), Some(draft)) => draft.add(command, now),
            (Some(listener), None) => listener(&command, now),
            (None, _) => {}
        }
        Ok(())
    }
}
