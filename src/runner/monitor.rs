//! Keeps the population, the plot, the period and the followed pattern of one run up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::status::RunId;
use crate::analysis::{FOLLOW_STRIDE, Fate, Populations, Settling, keep_following};
use crate::engine::{Count, SmallWorld};
use crate::life::{Generation, Rect};
use crate::support::Watch;
use crate::world::{Moment, Speed, World};

/// Counting takes at most about one part in so many of the time, at a set speed and at full speed.
const COUNTING_SHARE: u32 = 10;
const COUNTING_SHARE_AT_FULL_SPEED: u32 = 40;
const MIN_INTERVAL_AT_FULL_SPEED: Duration = Duration::from_millis(100);

/// The effort that may go into plotting skipped generations, for each second of running. `SmallWorld::effort_of_a_step`
/// has the unit.
const FILLING_RATE: f64 = 1e6;
/// The most such effort at one time.
const MAX_FILLING: f64 = 2e6;
/// A settled world has about this many cells for each unit of effort.
const CELLS_OF_AN_EFFORT: f64 = 20.0;
/// A world that has just been edited is counted before it moves on, if that takes no longer than this.
const QUICK_COUNT: Duration = Duration::from_millis(50);

pub(super) struct Monitor {
    pub run: RunId,
    pub followed: Option<Rect>,
    pub populations: Arc<Populations>,
    pub settling: Settling,
    latest: Option<(Moment, Count)>,
    /// A copy that is stepped through the generations which the engine passes over, and where it began.
    copy: Option<(Moment, SmallWorld)>,
    last_filled: Instant,
    cost: Duration,
    next_count: Instant,
}

impl Monitor {
    pub fn new(run: RunId) -> Self {
        Self {
            run,
            followed: None,
            populations: Arc::default(),
            settling: Settling::default(),
            latest: None,
            copy: None,
            last_filled: Instant::now(),
            cost: Duration::MAX,
            next_count: Instant::now(),
        }
    }

    pub fn count(&self) -> Option<Count> {
        self.latest.map(|(_, count)| count)
    }

    /// The latest count, if it was taken at this moment.
    pub fn count_at(&self, moment: Moment) -> Option<Count> {
        self.latest.filter(|&(counted, _)| counted == moment).map(|(_, count)| count)
    }

    /// The most generations that may pass before the next update.
    pub fn step_limit(&self, now: Generation, looks_for_a_period: bool) -> u64 {
        let to_sample = self.settling.due().filter(|&due| looks_for_a_period && due > now).map(|due| due - now);
        let to_follow = self.followed.map(|_| FOLLOW_STRIDE.into());
        to_sample.into_iter().chain(to_follow).min().unwrap_or(u64::MAX)
    }

    /// Copies a small world that is about to take so many steps, so that each of them can be plotted.
    pub fn before_steps(&mut self, world: &mut World, steps: f64, watch: Watch) -> Result<()> {
        let present = world.history().moment();
        if self
            .copy
            .as_ref()
            .is_some_and(|(copied, copy)| copied.change == present.change && copy.generation() <= present.generation)
        {
            return Ok(());
        }
        self.copy = None;
        if self.latest.is_none_or(|(counted, _)| counted.change != present.change && self.cost < QUICK_COUNT) {
            self.update(world, None, watch)?;
        }
        if let Some(count) = self.count_at(present)
            && count.population as f64 * steps <= CELLS_OF_AN_EFFORT * FILLING_RATE
        {
            self.copy = SmallWorld::copy_of(world.cells(), count, watch)?.map(|copy| (present, copy));
        }
        Ok(())
    }

    /// Plots every generation before `present`, as far as that is cheap.
    fn fill_in(&mut self, present: Moment, is_running: bool, watch: Watch) -> Result<()> {
        let mut allowance = if is_running {
            (FILLING_RATE * self.last_filled.elapsed().as_secs_f64()).min(MAX_FILLING)
        } else {
            MAX_FILLING
        };
        while let Some((copied, copy)) = &mut self.copy
            && (copied.change, copy.generation()) != (present.change, present.generation)
        {
            let steps = present.generation.checked_sub(copy.generation()).filter(|_| copied.change == present.change);
            let effort = copy.effort_of_a_step() as f64;
            if steps.is_none_or(|steps| steps as f64 * effort > allowance) {
                self.copy = None;
                break;
            }
            watch(0.0)?;
            allowance -= effort;
            let population = copy.advance(1).population();
            Arc::make_mut(&mut self.populations).record(copy.generation(), population);
        }
        self.last_filled = Instant::now();
        Ok(())
    }

    /// Counts the world if that is due. `speed` is `None` while it stands still. Returns its fate if that has only now
    /// been found.
    pub fn update(&mut self, world: &mut World, speed: Option<Speed>, watch: Watch) -> Result<Option<Fate>> {
        let present = world.history().moment();
        if self.count_at(present).is_some() {
            return Ok(None);
        }
        if let Some(rect) = self.followed {
            self.followed = keep_following(world.cells(), rect, watch)?;
        }
        if speed.is_some() && Instant::now() < self.next_count && self.settling.due() != Some(present.generation) {
            return Ok(None);
        }

        watch(0.0)?;
        self.fill_in(present, speed.is_some(), watch)?;
        world.cells().finish()?;
        let started = Instant::now();
        let known_fate = self.settling.fate();
        let count = self.settling.observe(world, watch)?;
        // A count that queued behind a frame says little about its own cost.
        self.cost = started.elapsed().min(self.cost.saturating_mul(3) / 2);
        let pause = match speed.map(Speed::steps_per_second) {
            Some(None) => (self.cost * COUNTING_SHARE_AT_FULL_SPEED).max(MIN_INTERVAL_AT_FULL_SPEED),
            _ => self.cost * COUNTING_SHARE,
        };
        self.next_count = Instant::now() + pause;
        self.latest = Some((present, count));
        Arc::make_mut(&mut self.populations).record(count.generation, count.population);
        Ok(if known_fate.is_none() { self.settling.fate() } else { None })
    }
}
