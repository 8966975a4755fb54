//! The clock that says when a step is owed.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::world::Speed;

/// In seconds. Steps that were missed longer ago are forgotten, so that no burst follows a stall.
const MAX_OWED: f64 = 0.25;
/// Fast speeds step in batches about this many seconds apart.
const SHORTEST_TICK: f64 = 1.0 / 120.0;

/// What a clock asks for.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Due {
    Generations(u64),
    After(Duration),
}

pub(super) struct StepClock {
    pub speed: Speed,
    /// The steps that are due and have not been taken.
    owed: f64,
    counted: Instant,
    /// When each recent batch of steps was taken, and its generations.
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
        let Some(rate) = self.speed.steps_per_second() else { return Due::Generations(u64::MAX) };
        let elapsed = now.duration_since(std::mem::replace(&mut self.counted, now)).as_secs_f64();
        self.owed = (self.owed + elapsed * rate).min((rate * MAX_OWED).max(1.5));
        let least = (rate * SHORTEST_TICK).floor().max(if is_sparse && rate > 100.0 { 6.0 } else { 1.0 });
        if self.owed >= least {
            Due::Generations((self.owed as u64).saturating_mul(self.speed.step))
        } else {
            Due::After(Duration::from_secs_f64((least - self.owed) / rate))
        }
    }

    pub fn note(&mut self, generations: u64, now: Instant) {
        self.owed = (self.owed - generations as f64 / self.speed.step as f64).max(0.0);
        self.recent.push_back((now, generations));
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
        let mut clock = StepClock::new(Speed::default(), start);
        let mut taken = 0;
        for millisecond in 0..2010 {
            let now = start + Duration::from_millis(millisecond);
            if let Due::Generations(steps) = clock.owed(now, false) {
                clock.note(steps, now);
                taken += steps;
            }
        }
        assert_eq!((taken, clock.measured().round()), (61, 30.0));
        assert_eq!(clock.owed(start + Duration::from_secs(3600), false), Due::Generations(7));
    }
}
