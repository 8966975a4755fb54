//! Keeps the population, the plot, the period and the followed pattern of one run up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::Speed;
use super::status::RunId;
use crate::analysis::{FOLLOW_STRIDE, Fate, Populations, Settling, keep_following};
use crate::engine::Count;
use crate::life::{Generation, Rect};
use crate::support::Watch;
use crate::world::{Moment, World};

/// Counting takes at most about one part in so many of the time, at a set speed and at full speed.
const COUNTING_SHARES: [u32; 2] = [10, 40];
const LEAST_INTERVAL_AT_FULL_SPEED: Duration = Duration::from_millis(100);

pub(super) struct Monitor {
    pub run: RunId,
    pub followed: Option<Rect>,
    pub populations: Arc<Populations>,
    pub settling: Settling,
    latest: Option<(Moment, Count)>,
    cost: Duration,
    next_count: Instant,
}

impl Monitor {
    pub fn new(run: RunId) -> Self {
        let (populations, settling) = Default::default();
        Self {
            run,
            followed: None,
            populations,
            settling,
            latest: None,
            cost: Duration::MAX,
            next_count: Instant::now(),
        }
    }

    pub fn count(&self) -> Option<Count> {
        self.latest.map(|(_, count)| count)
    }

    /// The most steps that may be taken before the next update.
    pub fn step_limit(&self, now: Generation) -> u64 {
        let to_sample = self.settling.due().filter(|&due| due > now).map(|due| due - now);
        let to_follow = self.followed.map(|_| FOLLOW_STRIDE.into());
        to_sample.into_iter().chain(to_follow).min().unwrap_or(u64::MAX)
    }

    /// `speed` is `None` while the world stands still. Returns the fate if it has only now been found.
    pub fn update(&mut self, world: &mut World, speed: Option<Speed>, watch: Watch) -> Result<Option<Fate>> {
        let present = world.history().moment();
        if self.latest.is_some_and(|(counted, _)| counted == present) {
            return Ok(None);
        }
        if let Some(rect) = self.followed {
            self.followed = keep_following(world.cells(), rect, watch)?;
        }
        if speed.is_some() && Instant::now() < self.next_count && self.settling.due() != Some(present.generation) {
            return Ok(None);
        }

        watch(0.0)?;
        world.cells().finish()?;
        let (started, known_fate) = (Instant::now(), self.settling.fate());
        let count = self.settling.observe(world, watch)?;
        // A count that queued behind a frame says little about its own cost.
        self.cost = started.elapsed().min(self.cost.saturating_mul(3) / 2);
        let is_at_full_speed = speed == Some(Speed::FULL);
        let least = if is_at_full_speed { LEAST_INTERVAL_AT_FULL_SPEED } else { Duration::ZERO };
        self.next_count = Instant::now() + (self.cost * COUNTING_SHARES[usize::from(is_at_full_speed)]).max(least);
        self.latest = Some((present, count));
        Arc::make_mut(&mut self.populations).record(count.generation, count.population);
        Ok(if known_fate.is_none() { self.settling.fate() } else { None })
    }
}
