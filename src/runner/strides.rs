//! How far a world goes from one picture to the next at full speed and beyond. HashLife can go any distance at once, and
//! a step of a set length must be taken whole, so something must say how far, and how often.

use std::time::{Duration, Instant};

use super::clock::Due;
use crate::world::{Rate, Speed};

/// There is at most one stride a frame.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(16_667);
/// At full speed on an open plane, which would otherwise be gone in a moment, a stride is at most 2 to this power.
pub(super) const LONGEST_ON_A_PLANE: u8 = 10;
const LONGEST: u8 = 56;
/// How the length of a stride follows the time that it takes.
struct Pacing {
    /// A stride that is quicker than this is doubled.
    quick: Duration,
    /// One that is slower than this is halved.
    slow: Duration,
    /// The least time for which each length is seen before it is doubled.
    stay: Duration,
}

const FULL_SPEED: Pacing =
    Pacing { quick: Duration::from_millis(15), slow: Duration::from_millis(60), stay: Duration::ZERO };
const HYPERSPEED: Pacing =
    Pacing { quick: Duration::from_millis(400), slow: Duration::from_secs(2), stay: Duration::from_millis(250) };

pub(super) struct Strides {
    speed: Speed,
    /// A stride is 2 to this power, made up to a whole number of steps.
    exponent: u8,
    longest: u8,
    since: Instant,
    /// The generations that are left of the stride that is under way.
    left: u64,
    began: Option<Instant>,
}

impl Strides {
    pub fn new(speed: Speed, is_open_plane: bool, now: Instant) -> Self {
        let exponent = if speed.rate == Rate::Hyper { 4 } else { 0 };
        let longest = if speed.rate == Rate::Max && is_open_plane { LONGEST_ON_A_PLANE } else { LONGEST };
        Self { speed, exponent, longest, since: now, left: 0, began: None }
    }

    /// The generations in a stride.
    pub fn length(&self) -> u64 {
        (1u64 << self.exponent).next_multiple_of(self.speed.step)
    }

    pub fn owed(&mut self, now: Instant) -> Due {
        if self.left == 0 {
            if let Some(next) = self.began.map(|began| began + SHORTEST_INTERVAL).filter(|&next| next > now) {
                return Due::After(next - now);
            }
            self.left = self.length();
            self.began = Some(now);
        }
        Due::Generations(self.left)
    }

    pub fn note(&mut self, generations: u64, now: Instant) {
        self.left = self.left.saturating_sub(generations);
        let Some(took) = self.began.filter(|_| self.left == 0).map(|began| now - began) else { return };
        let Pacing { quick, slow, stay } = if self.speed.rate == Rate::Hyper { HYPERSPEED } else { FULL_SPEED };
        if took > slow {
            self.exponent = self.exponent.saturating_sub(1);
            self.since = now;
        } else if took < quick && now - self.since >= stay {
            self.exponent = (self.exponent + 1).min(self.longest);
            self.since = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The length of a stride after a minute on a plane, on an engine of the given speed.
    fn settled_length(rate: Rate, step: u64, generations_a_microsecond: u64) -> u64 {
        let start = Instant::now();
        let mut strides = Strides::new(Speed { rate, step }, true, start);
        let mut now = start;
        while now - start < Duration::from_secs(60) {
            match strides.owed(now) {
                Due::After(wait) => now += wait,
                Due::Generations(generations) => {
                    now += Duration::from_micros(generations / generations_a_microsecond);
                    strides.note(generations, now);
                }
            }
        }
        strides.length()
    }

    #[test]
    fn hyperspeed_lengthens_the_stride_until_the_engine_lags_and_full_speed_keeps_to_whole_steps() {
        assert_eq!([1, 1024].map(|rate| settled_length(Rate::Hyper, 1, rate)), [1 << 19, 1 << 29]);
        assert_eq!([1, 30, 4096].map(|step| settled_length(Rate::Max, step, 1024)), [1024, 1050, 4096]);
    }
}
