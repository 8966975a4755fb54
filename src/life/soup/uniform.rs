//! The uniform soup. `shaders/edit/random.wgsl` is its twin.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::life::rect::Point;
use crate::life::serde_text::serde_as_text;
use crate::support::quoted;

const MILLION: u32 = 1_000_000;

/// The chance that a cell of a soup is alive, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Density(u32);

impl Density {
    pub const EMPTY: Self = Self(0);
    pub const DEFAULT: Self = Self(MILLION / 5);

    /// The nearest density to a fraction, held between 0 and 1.
    pub fn nearest(fraction: f64) -> Self {
        Self((fraction.clamp(0.0, 1.0) * f64::from(MILLION)).round() as u32)
    }

    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(MILLION)
    }

    /// From this density up to `last`, in steps that are not empty.
    pub fn through(self, last: Self, step: Self) -> impl Iterator<Item = Self> {
        (self.0..=last.0).step_by(step.0 as usize).map(Self)
    }

    /// A cell lives when 31 random bits are below this.
    pub fn threshold(self) -> u32 {
        ((u64::from(self.0) << 31) / u64::from(MILLION)) as u32
    }
}

impl FromStr for Density {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let fraction = number.trim().parse::<f64>().ok().map(|number| number / whole);
        let fraction = fraction.filter(|fraction| (0.0..=1.0).contains(fraction)).with_context(|| {
            format!("{} is not a density; write a number from 0 to 1, or a percentage such as 35%", quoted(text))
        })?;
        Ok(Self::nearest(fraction))
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fraction().fmt(f)
    }
}

serde_as_text!(Density);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Soup {
    pub seed: u64,
    pub density: Density,
}

impl Soup {
    pub const EMPTY: Self = Self { seed: 0, density: Density::EMPTY };

    /// A new seed that is short enough to read out, and exact in any JSON parser.
    pub fn random_seed() -> u64 {
        fastrand::u64(..1_000_000_000)
    }

    /// Two well-mixed words, so that neighbouring seeds give unrelated soups.
    pub fn keys(self) -> [u32; 2] {
        let low = mix((self.seed as u32).wrapping_add(0x9e37_79b9));
        let high = mix((self.seed >> 32) as u32 ^ low);
        [mix(low.wrapping_add(high)), high]
    }

    pub fn is_live(self, cell: Point) -> bool {
        self.random(cell) < self.density.threshold()
    }

    /// Which of `N` cells from one eastward live, with the first lowest. Inlined, it is done in vectors.
    #[inline(always)]
    pub fn live_cells<const N: usize>(self, first: Point) -> u64 {
        let row = self.row(first.y);
        let threshold = self.density.threshold();
        let mut cells = 0;
        for x in 0..N as u32 {
            cells |= u64::from(random_in(row, (first.x as u32).wrapping_add(x)) < threshold) << x;
        }
        cells
    }

    /// The state that a cell has if it lives, from 1 to `states`.
    pub fn live_state(self, cell: Point, states: u32) -> u8 {
        if states == 1 { 1 } else { (1 + mix(self.random(cell)) % states) as u8 }
    }

    /// A cell's state, from 1 to `states`, or 0 if it does not live.
    pub fn state(self, cell: Point, states: u32) -> u8 {
        if self.is_live(cell) { self.live_state(cell, states) } else { 0 }
    }

    /// A cell's 31 random bits.
    pub(super) fn random(self, cell: Point) -> u32 {
        random_in(self.row(cell.y), cell.x as u32)
    }

    /// The two words that the cells of a row share.
    #[inline(always)]
    fn row(self, y: i64) -> [u32; 2] {
        let [first, second] = self.keys();
        let row = mix((y as u32).wrapping_add(first));
        [row, mix(row ^ second)]
    }
}

#[inline(always)]
fn random_in(row: [u32; 2], x: u32) -> u32 {
    mix(mix(x.wrapping_add(row[0])) ^ row[1]) >> 1
}

/// MurmurHash3's finaliser: a bijection in which every input bit reaches every output bit.
#[inline]
pub(super) fn mix(mut word: u32) -> u32 {
    word = (word ^ (word >> 16)).wrapping_mul(0x85eb_ca6b);
    word = (word ^ (word >> 13)).wrapping_mul(0xc2b2_ae35);
    word ^ (word >> 16)
}

#[cfg(test)]
mod tests {
    use crate::life::*;

    #[test]
    fn densities_read_as_fractions_or_percentages() {
        assert_eq!("35%".parse::<Density>().unwrap(), "0.35".parse().unwrap());
        assert_eq!(" 12.5 % ".parse::<Density>().unwrap().to_string(), "0.125");
        for bad in ["35", "-0.1", "101%", "NaN", "", "half"] {
            assert!(bad.parse::<Density>().is_err(), "{bad}");
        }
    }
}
