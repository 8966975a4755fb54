//! Applies commands to the cells and to the history together, and decides what viewers see meanwhile.

use std::sync::Arc;

use anyhow::Result;

use super::command::{Change, Command};
use super::excursion::Excursion;
use super::history::History;
use super::playhead::{MOST_STROKES, Playhead};
use crate::engine::{Details, Engine, FrameSlot, Inspect, Position, Preference, TooLarge};
use crate::formats::Start;
use crate::life::{Edges, Generation, Grid, LAST_GENERATION, Soup, Stroke};
use crate::support::{Cancelled, UNWATCHED, Watch};

/// Hears each command once it has been applied, with the generation that it led to. An advance arrives in pieces.
pub(crate) type Listener = Box<dyn FnMut(&Command, Generation) + Send>;

pub(crate) struct World {
    history: History,
    /// Outside a call it is at the history's present, unless a replay to there is unfinished.
    pub(super) playhead: Playhead,
    slot: Arc<FrameSlot>,
    listener: Option<Listener>,
    shows_activity: bool,
}

impl World {
    /// The engine's one dead cell, until [`World::begin`].
    pub fn new(mut engine: Box<dyn Engine>) -> Self {
        let Position { grid, rule, .. } = engine.position();
        let history = History::new(Change::uniform_soup(grid, rule, Soup::EMPTY)).expect("a soup begins a world");
        let slot = Arc::new(FrameSlot::new(engine.frame()));
        engine.show_in(Some(slot.clone()));
        Self { history, playhead: Playhead::new(engine), slot, listener: None, shows_activity: false }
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

    pub fn position(&self) -> Position {
        self.playhead.engine.position()
    }

    pub fn details(&self) -> Details {
        self.playhead.engine.details()
    }

    pub fn generation(&self) -> Generation {
        self.position().generation
    }

    pub fn prefer(&mut self, preference: Preference) {
        self.playhead.engine.prefer(preference);
    }

    pub fn set_keyframe_budget(&mut self, bytes: u64) {
        self.playhead.keyframes.set_budget(bytes, &self.history);
    }

    pub fn set_listener(&mut self, listener: Option<Listener>) {
        self.listener = listener;
    }

    /// Whether every frame should tell active cells from settled ones.
    pub fn show_activity(&mut self, shows_activity: bool) -> Result<()> {
        self.shows_activity = shows_activity;
        self.prefer(Preference::ShowActivity(shows_activity));
        self.then_show(false, |_| Ok(()))
    }

    /// Starts from a soup or a load, with nothing to undo. A torus that nobody asked for gives way to the open
    /// plane if it is too large for the GPU.
    pub fn begin(&mut self, first: Change, watch: Watch) -> Result<()> {
        let begun =
            self.reload(Some(History::new(first.clone())?), |playhead, history| playhead.load_start(history, watch));
        match (begun, first) {
            (Err(error), Change::Load(start))
                if error.is::<TooLarge>()
                    && start.is_torus_assumed
                    && Grid { edges: Edges::Open, ..start.grid }.check_rule(start.rule).is_ok() =>
            {
                self.begin(
                    Change::Load(Start {
                        grid: Grid { edges: Edges::Open, ..start.grid },
                        is_torus_assumed: false,
                        ..start
                    }),
                    watch,
                )
            }
            (begun, _) => begun,
        }
    }

    /// Has `load` set the cells to some moment of another history, or of this one. After an error the
    /// world is as it was; otherwise [`World::catch_up`] brings it to the present.
    pub fn reload<T>(
        &mut self,
        other: Option<History>,
        load: impl FnOnce(&mut Playhead, &History) -> Result<T>,
    ) -> Result<T> {
        self.then_show(true, |world| {
            let loaded = load(&mut world.playhead, other.as_ref().unwrap_or(&world.history))?;
            if let Some(other) = other {
                world.history = other;
            }
            Ok(loaded)
        })
    }

    /// Moves to another engine, which has no cells until the world is reloaded or catches up.
    pub fn replace_engine(&mut self, mut engine: Box<dyn Engine>) {
        engine.show_in(Some(self.slot.clone()));
        self.playhead.replace_engine(engine);
    }

    /// The one way in which the present changes. After an error the world is as it was, except that
    /// a move in time that is cancelled stays at the generation that it had got to.
    pub fn apply(&mut self, command: Command, watch: Watch) -> Result<()> {
        let after = self.history.after(&command)?;
        let end = self.history.timeline().end;
        match command {
            Command::Change(change) => self.then_show(true, |world| world.change(vec![change], watch)),
            Command::Advance(steps) => {
                self.then_show(self.hides_steps(steps), |world| world.advance_to(after.now, watch))
            }
            Command::Seek(generation) if generation > end => self.then_show(true, |world| {
                world.jump(Command::Seek(end), watch)?;
                world.advance_to(generation, watch)
            }),
            _ => self.then_show(true, |world| world.jump(command, watch)),
        }
    }

    /// Advances by as much as suits one slice of time, from 1 to `limit`. Returns the generations.
    pub fn advance_some(&mut self, limit: u64, watch: Watch) -> Result<u64> {
        self.history.after(&Command::Advance(1))?;
        let limit = limit.min(LAST_GENERATION - self.history.timeline().now);
        self.then_show(self.hides_steps(limit), |world| world.advance_piece(limit, watch))
    }

    /// Applies a [`Change::Paint`] for each stroke, all in one go. They are undone together.
    pub fn paint(&mut self, strokes: &[Stroke], state: u8, continues: bool) -> Result<()> {
        let change = |(index, &stroke): (usize, &Stroke)| Change::paint(stroke, state, continues || index > 0);
        let changes: Vec<_> = strokes.iter().enumerate().map(change).collect();
        // A stroke looks right at every stage, except that it overwrites what activity is judged by.
        self.then_show(self.shows_activity, |world| {
            changes.chunks(MOST_STROKES).try_for_each(|changes| world.change(changes.to_vec(), UNWATCHED))
        })
    }

    /// Brings the cells to the history's present.
    pub fn catch_up(&mut self, watch: Watch) -> Result<()> {
        self.then_show(true, |world| world.go_to_present(watch))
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
        self.then_show(true, |world| {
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

    /// Runs work and shows its result. While it `hides`, viewers keep their last picture.
    fn then_show<T>(&mut self, hides: bool, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if hides {
            self.slot.hold();
        }
        let outcome = work(self);
        let marked = if self.shows_activity { self.cells().mark_activity(UNWATCHED) } else { Ok(()) };
        self.slot.release();
        outcome.and_then(|result| marked.map(|()| result))
    }

    /// A single step leaves nothing to judge activity by, until that has been marked afresh.
    fn hides_steps(&self, steps: u64) -> bool {
        self.shows_activity && steps < u64::MAX && steps % 2 == 1
    }

    fn go_to_present(&mut self, watch: Watch) -> Result<()> {
        self.playhead.visit(&self.history, self.history.moment(), watch)
    }

    fn change(&mut self, changes: Vec<Change>, watch: Watch) -> Result<()> {
        if changes[0].starts_at().is_none() {
            self.go_to_present(watch)?;
        }
        self.playhead.perform(&changes, watch)?;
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
        let limit = self.history.next_mark().map_or(limit, |mark| limit.min(mark - self.generation()));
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
        if !changes_nothing && let Some(listener) = &mut self.listener {
            listener(&command, self.history.timeline().now);
        }
        Ok(())
    }
}
