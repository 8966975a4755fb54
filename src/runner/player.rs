//! Steps a running world at its speed.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::{Due, Speed, StepClock};
use crate::journal::Session;
use crate::support::Watch;

#[derive(Default)]
pub(super) struct Player {
    /// `None` while the world stands still.
    clock: Option<StepClock>,
}

impl Player {
    /// `None` stops it.
    pub fn set_speed(&mut self, speed: Option<Speed>) {
        if self.speed() != speed {
            self.clock = speed.map(|speed| StepClock::new(speed, Instant::now()));
        }
    }

    pub fn speed(&self) -> Option<Speed> {
        self.clock.as_ref().map(|clock| clock.speed)
    }

    pub fn generations_per_second(&self) -> f64 {
        self.clock.as_ref().map_or(0.0, StepClock::measured)
    }

    /// Takes up to `limit` of the steps that are owed, and says how long it is until more are.
    pub fn step(&mut self, session: &mut Session, limit: u64, watch: Watch) -> Result<Duration> {
        let (Some(clock), world) = (&mut self.clock, &mut session.world) else { return Ok(Duration::MAX) };
        match clock.owed(Instant::now(), world.details().awake_share.is_some()) {
            // The pacer would take the time asleep for the time of the last submission.
            Due::After(wait) => world.cells().finish().map(|()| wait),
            Due::Steps(owed) => {
                clock.note(world.advance_some(owed.min(limit), watch)?, Instant::now());
                session.snapshot_if_due(watch)?;
                Ok(Duration::ZERO)
            }
        }
    }
}
