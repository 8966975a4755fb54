//! The steps of an open plane at full speed and beyond. HashLife can take a step of any length, so something
//! must say how long, and how often.

use std::time::{Duration, Instant};

use super::clock::{Due, Speed};
use crate::engine::EngineKind;

/// Steps come no oftener than frames.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(16_667);
/// At full speed.
const LONGEST_EXPONENT: u8 = 10;
/// At full speed, a step grows if it took less than the first, and shrinks if it took more than the second.
const SMOOTH: [Duration; 2] = [Duration::from_millis(15), Duration::from_millis(60)];
/// The same for hyperspeed, which also lets each length be seen for a moment.
const BEARABLE: [Duration; 2] = [Duration::from_millis(400), Duration::from_secs(2)];
const SHORTEST_STAY: Duration = Duration::from_millis(250);

pub(super) struct Strides {
    speed: Speed,
    /// A step is 2 to this power.
    pub exponent: u8,
    since: Instant,
    /// Of the step that is under way.
    left: u64,
    began: Option<Instant>,
}

impl Strides {
    pub fn new(speed: Speed, now: Instant) -> Self {
        let exponent = speed.exponent().unwrap_or(if speed == Speed::HYPER { 4 } else { 0 });
        Self { speed, exponent, since: now, left: 0, began: None }
    }

    pub fn owed(&mut self, now: Instant, engine: EngineKind) -> Due {
        if self.speed == Speed::FULL && engine == EngineKind::Gpu {
            return Due::Steps(1 << LONGEST_EXPONENT);
        }
        if self.left == 0 {
            if let Some(next) = self.began.map(|began| began + SHORTEST_INTERVAL).filter(|&next| next > now) {
                return Due::After(next - now);
            }
            (self.left, self.began) = (1 << self.exponent, Some(now));
        }
        Due::Steps(self.left)
    }

    pub fn note(&mut self, steps: u64, now: Instant) {
        self.left = self.left.saturating_sub(steps);
        let Some(took) =
            self.began.filter(|_| self.left == 0 && self.speed.exponent().is_none()).map(|began| now - began)
        else {
            return;
        };
        let ([quick, slow], stay, longest) = if self.speed == Speed::HYPER {
            (BEARABLE, SHORTEST_STAY, 56)
        } else {
            (SMOOTH, Duration::ZERO, LONGEST_EXPONENT)
        };
        if took > slow {
            (self.exponent, self.since) = (self.exponent.saturating_sub(1), now);
        } else if took < quick && now - self.since >= stay {
            (self.exponent, self.since) = ((self.exponent + 1).min(longest), now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exponent after a minute with an engine that takes a microsecond for so many generations.
    fn settled_exponent(speed: Speed, generations_a_microsecond: u64) -> u8 {
        let start = Instant::now();
        let (mut strides, mut now) = (Strides::new(speed, start), start);
        while now - start < Duration::from_secs(60) {
            match strides.owed(now, EngineKind::HashLife) {
                Due::After(wait) => now += wait,
                Due::Steps(steps) => {
                    now += Duration::from_micros(steps / generations_a_microsecond);
                    strides.note(steps, now);
                }
            }
        }
        strides.exponent
    }

    #[test]
    fn hyperspeed_raises_the_step_until_the_engine_lags_and_other_speeds_keep_to_theirs() {
        assert_eq!([1, 1024].map(|rate| settled_exponent(Speed::HYPER, rate)), [19, 29]);
        assert_eq!([Speed::FULL, Speed::FULL.faster()].map(|speed| settled_exponent(speed, 1024)), [10, 12]);
    }
}
