//! Steps a running world at its speed.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::{Due, Speed, StepClock};
use super::strides::Strides;
use crate::journal::Session;
use crate::support::Watch;

#[derive(Default)]
pub(super) struct Player {
    /// `None` while the world stands still.
    clock: Option<StepClock>,
    /// For an open plane, from full speed on.
    strides: Option<Strides>,
}

impl Player {
    /// `None` stops it.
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

    /// Past full speed, each step is 2 to this power.
    pub fn step_exponent(&self) -> Option<u8> {
        self.strides.as_ref().filter(|_| self.speed() > Some(Speed::FULL)).map(|strides| strides.exponent)
    }

    /// Takes up to `limit` of the steps that are owed, and says how long it is until more are.
    pub fn step(&mut self, session: &mut Session, limit: u64, watch: Watch) -> Result<Duration> {
        let (Some(clock), world) = (&mut self.clock, &mut session.world) else { return Ok(Duration::MAX) };
        let (now, details) = (Instant::now(), world.details());
        let due = if details.extent.is_open() && clock.speed >= Speed::FULL {
            self.strides.get_or_insert_with(|| Strides::new(clock.speed, now)).owed(now, details.engine)
        } else {
            self.strides = None;
            clock.owed(now, details.awake_share.is_some())
        };
        match due {
            // The pacer would take the time asleep for the time of the last submission.
            Due::After(wait) => world.cells().finish().map(|()| wait),
            Due::Steps(owed) => {
                let steps = world.advance_some(owed.min(limit), watch)?;
                clock.note(steps, Instant::now());
                if let Some(strides) = &mut self.strides {
                    strides.note(steps, Instant::now());
                }
                session.snapshot_if_due(watch)?;
                Ok(Duration::ZERO)
            }
        }
    }
}
