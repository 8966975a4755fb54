//! Steps a running world at its speed.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::{Due, StepClock};
use super::strides::{LONGEST_ON_A_PLANE, Strides};
use crate::engine::{Details, EngineKind};
use crate::journal::Session;
use crate::life::Generation;
use crate::support::Watch;
use crate::world::{Rate, Speed};

/// A step that takes longer shows how far it has got, and can be paused there.
pub(super) const LONGEST_UNSEEN: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Player {
    /// `None` while the world stands still.
    clock: Option<StepClock>,
    strides: Option<Strides>,
    /// A step that was cut short is finished before the next, so that the world keeps its phase.
    unfinished: Option<UnfinishedStep>,
}

#[derive(Clone, Copy)]
struct UnfinishedStep {
    step: u64,
    reached: Generation,
    left: u64,
}

impl Player {
    /// Starts, changes or, with `None`, stops the run.
    pub fn set_speed(&mut self, speed: Option<Speed>) {
        if self.speed() != speed {
            self.clock = speed.map(|speed| StepClock::new(speed, Instant::now()));
            self.strides = None;
        }
    }

    pub fn speed(&self) -> Option<Speed> {
        self.clock.as_ref().map(|clock| clock.speed)
    }

    pub fn generations_per_second(&self) -> f64 {
        self.clock.as_ref().map_or(0.0, StepClock::measured)
    }

    /// The generations from one picture to the next, at hyperspeed.
    pub fn hyper_stride(&self) -> Option<u64> {
        self.strides
            .as_ref()
            .filter(|_| self.speed().is_some_and(|speed| speed.rate == Rate::Hyper))
            .map(Strides::length)
    }

    /// Advances by up to `limit` of the generations that are owed, and says how long it is until more are.
    pub fn step(&mut self, session: &mut Session, limit: u64, watch: Watch) -> Result<Duration> {
        let before = session.world.history().timeline().now;
        let world = &mut session.world;
        let Some((due, step)) = self.due(&world.details(), before).zip(self.speed().map(|speed| speed.step)) else {
            return Ok(Duration::MAX);
        };
        let owed = match due {
            // The pacer would take the time asleep for the time of the last submission.
            Due::After(wait) => return world.cells().finish().map(|()| wait),
            Due::Generations(owed) => owed,
        };
        let outcome = match step {
            1 => world.advance_some(owed.min(limit), watch).map(drop),
            _ => world.leap(owed.min(limit), LONGEST_UNSEEN, watch),
        };
        let reached = world.history().timeline().now;
        let now = Instant::now();
        let left = (owed - (reached - before)) % step;
        self.unfinished = (left > 0).then_some(UnfinishedStep { step, reached, left });
        if let Some(clock) = &mut self.clock {
            clock.note(reached - before, now);
        }
        if let Some(strides) = &mut self.strides {
            strides.note(reached - before, now);
        }
        outcome?;
        session.snapshot_if_due(watch)?;
        Ok(Duration::ZERO)
    }

    fn due(&mut self, details: &Details, generation: Generation) -> Option<Due> {
        let clock = self.clock.as_mut()?;
        let now = Instant::now();
        let is_plane = details.extent.is_open();
        let speed = clock.speed;
        if let Some(rest) = self.unfinished.filter(|rest| (rest.step, rest.reached) == (speed.step, generation)) {
            self.strides = None;
            return Some(Due::Generations(rest.left));
        }
        Some(match speed {
            Speed::FULL if is_plane && details.engine != EngineKind::HashLife => {
                Due::Generations(1 << LONGEST_ON_A_PLANE)
            }
            Speed { rate: Rate::Max | Rate::Hyper, step } if is_plane || step > 1 => {
                self.strides.get_or_insert_with(|| Strides::new(speed, is_plane, now)).owed(now)
            }
            _ => clock.owed(now, details.awake_share.is_some()),
        })
    }
}
