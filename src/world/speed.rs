//! How fast a world is played.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::life::Grid;
use crate::support::grouped;

const RATES: [u32; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 250, 500, 1000, 2500, 10_000];
/// On an open plane, going faster than full speed goes through steps of 2 to these powers.
const LONG_STEPS: [u8; 12] = [12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40, 48];

/// How often a step is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rate {
    PerSecond(u32),
    Max,
    /// Doubles the generations between two pictures for as long as the engine keeps up.
    Hyper,
}

impl Rate {
    /// The rates on offer, from the slowest. Only an open plane can take long steps at once.
    pub fn all_on(grid: Grid) -> impl DoubleEndedIterator<Item = Self> {
        RATES.map(Self::PerSecond).into_iter().chain([Self::Max]).chain(grid.is_open().then_some(Self::Hyper))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PerSecond(rate) => write!(f, "{}/s", grouped(rate)),
            Self::Max => f.write_str("Max"),
            Self::Hyper => f.write_str("Hyper"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Speed {
    pub rate: Rate,
    /// The generations in a step. Only those at the end of one are shown.
    pub step: u64,
}

impl Default for Speed {
    fn default() -> Self {
        Self { rate: Rate::PerSecond(30), step: 1 }
    }
}

impl Speed {
    pub const FULL: Self = Self { rate: Rate::Max, step: 1 };

    /// `None` at full speed and beyond.
    pub fn steps_per_second(self) -> Option<f64> {
        if let Rate::PerSecond(rate) = self.rate { Some(rate.into()) } else { None }
    }

    pub fn faster(self, grid: Grid) -> Self {
        let longer = long_steps().find(|&step| step > self.step).filter(|_| self.rate == Rate::Max && grid.is_open());
        match (longer, Rate::all_on(grid).find(|&rate| rate > self.rate)) {
            (Some(step), _) => Self { step, ..self },
            (None, Some(Rate::Hyper)) => Self { rate: Rate::Hyper, step: 1 },
            (None, rate) => Self { rate: rate.unwrap_or(self.rate), ..self },
        }
    }

    pub fn slower(self, grid: Grid) -> Self {
        if self.rate == Rate::Max && long_steps().any(|step| step == self.step) {
            return Self { step: long_steps().rfind(|&step| step < self.step).unwrap_or(1), ..self };
        }
        Self { rate: Rate::all_on(grid).rfind(|&rate| rate < self.rate).unwrap_or(self.rate), ..self }
    }

    /// The nearest speed that a grid allows.
    pub fn on(self, grid: Grid) -> Self {
        let rate = Rate::all_on(grid).find(|&rate| rate >= self.rate).unwrap_or(Rate::Max);
        Self { rate, step: self.step.max(1) }
    }
}

fn long_steps() -> impl DoubleEndedIterator<Item = u64> {
    LONG_STEPS.into_iter().map(|exponent| 1 << exponent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Edges, GridSize};

    #[test]
    fn past_full_speed_only_a_plane_takes_longer_steps() {
        let [torus, plane] = [Edges::Wrap, Edges::Open].map(|edges| Grid { size: GridSize::DEFAULT, edges });
        let pressed = |times: usize, grid| (0..times).fold(Speed::default(), |speed, _| speed.faster(grid));
        assert_eq!([pressed(60, torus), pressed(8, plane), pressed(9, plane).slower(plane)], [Speed::FULL; 3]);
        assert_eq!((pressed(10, plane).step, pressed(60, plane).rate), (1 << 14, Rate::Hyper));
        assert_eq!(pressed(60, plane).on(torus), Speed::FULL);
    }
}
