//! Speeds, and the clock that says when a step is owed.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

use crate::life::Grid;
use crate::support::grouped;

/// In generations a second. After these comes full speed, then steps of a set length, and last hyperspeed.
const RATES: [u32; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 250, 500, 1000, 2500, 10_000];
/// The powers of two of those steps.
const EXPONENTS: [u8; 12] = [12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40, 48];
/// A stall is forgiven beyond this, so that no burst of steps follows it.
const MOST_OWED: f64 = 0.25;
/// Fast speeds step in batches about this far apart.
const SHORTEST_TICK: f64 = 1.0 / 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Speed(pub usize);

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

impl Speed {
    pub const FULL: Self = Self(RATES.len());

    /// Raises the step as fast as the engine keeps up.
    pub const HYPER: Self = Self(Self::FULL.0 + EXPONENTS.len() + 1);

    /// The fastest that makes a difference. Only an open plane can take long steps at once.
    pub fn fastest_on(grid: Grid) -> Self {
        if grid.is_open() { Self::HYPER } else { Self::FULL }
    }

    /// Of a step of a set length.
    pub fn exponent(self) -> Option<u8> {
        EXPONENTS.get(self.0.checked_sub(Self::FULL.0 + 1)?).copied()
    }

    pub fn rate(self) -> Option<f64> {
        RATES.get(self.0).map(|&rate| rate.into())
    }

    pub fn faster(self) -> Self {
        Self((self.0 + 1).min(Self::HYPER.0))
    }

    pub fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match RATES.get(self.0) {
            Some(&rate) => write!(f, "{}/s", grouped(rate)),
            None if let Some(exponent) = self.exponent() => write!(f, "2^{exponent}"),
            None => f.write_str(if *self == Self::HYPER { "Hyper" } else { "Max" }),
        }
    }
}

/// What a clock asks for.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Due {
    Steps(u64),
    After(Duration),
}

pub(super) struct StepClock {
    pub speed: Speed,
    owed: f64,
    counted: Instant,
    /// When each recent batch of steps was taken, and its size.
    recent: VecDeque<(Instant, u64)>,
}

impl StepClock {
    /// The first step is owed at once.
    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, owed: 1.0, counted: now, recent: VecDeque::new() }
    }

    /// The steps that are owed, or how long it is until some are. While tiles sleep, a batch too
    /// short for a sparse pass would wake them all, so fast speeds wait for a longer one.
    pub fn owed(&mut self, now: Instant, is_sparse: bool) -> Due {
        let Some(rate) = self.speed.rate() else { return Due::Steps(u64::MAX) };
        let elapsed = now.duration_since(std::mem::replace(&mut self.counted, now)).as_secs_f64();
        self.owed = (self.owed + elapsed * rate).min((rate * MOST_OWED).max(1.5));
        let least = (rate * SHORTEST_TICK).floor().max(if is_sparse && rate > 100.0 { 6.0 } else { 1.0 });
        if self.owed >= least {
            Due::Steps(self.owed as u64)
        } else {
            Due::After(Duration::from_secs_f64((least - self.owed) / rate))
        }
    }

    pub fn note(&mut self, steps: u64, now: Instant) {
        self.owed = (self.owed - steps as f64).max(0.0);
        self.recent.push_back((now, steps));
        while self.recent.len() > 2 && now.duration_since(self.recent[1].0) > Duration::from_secs(1) {
            self.recent.pop_front();
        }
    }

    /// Generations a second, over about the last second.
    pub fn measured(&self) -> f64 {
        let Some(((first, _), (last, _))) = self.recent.front().zip(self.recent.back()) else { return 0.0 };
        self.recent.iter().skip(1).map(|(_, steps)| *steps as f64).sum::<f64>()
            / last.duration_since(*first).as_secs_f64().max(1e-3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_the_clock_and_a_stall_causes_no_burst() {
        let start = Instant::now();
        let (mut clock, mut taken) = (StepClock::new(Speed::default(), start), 0);
        for millisecond in 0..2010 {
            let now = start + Duration::from_millis(millisecond);
            if let Due::Steps(steps) = clock.owed(now, false) {
                clock.note(steps, now);
                taken += steps;
            }
        }
        assert_eq!((taken, clock.measured().round()), (61, 30.0));
        assert_eq!(clock.owed(start + Duration::from_secs(3600), false), Due::Steps(7));
    }
}
