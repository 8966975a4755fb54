//! Larger than Life and HROT: rules that count the live cells of a wide neighbourhood.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::interning::Interner;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Square,
    Diamond,
    Circle,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Gaussian,
}

impl Neighbourhood {
    /// Each with its letter and its name.
    #[rustfmt::skip]
    pub const ALL: [(Self, char, &str); 14] = [
        (Self::Square, 'M', "Square"), (Self::Diamond, 'N', "Diamond"), (Self::Circle, 'C', "Circle"),
        (Self::Euclidean, '2', "Euclidean"), (Self::Checkerboard, 'B', "Checkerboard"),
        (Self::AlignedCheckerboard, 'D', "Aligned checkerboard"), (Self::Cross, '+', "Cross"), (Self::Saltire, 'X', "Saltire"),
        (Self::Star, '*', "Star"), (Self::Hash, '#', "Hash"), (Self::Hexagon, 'H', "Hexagon"), (Self::Asterisk, 'A', "Asterisk"),
        (Self::Tripod, '3', "Tripod"), (Self::Gaussian, 'G', "Gaussian"),
    ];

    pub fn letter(self) -> char {
        Self::ALL[self as usize].1
    }

    pub fn is_hexagonal(self) -> bool {
        matches!(self, Self::Hexagon | Self::Asterisk | Self::Tripod)
    }

    /// A wider Gaussian neighbourhood would weigh more than 32 bits hold.
    pub fn longest_range(self) -> u16 {
        if self == Self::Gaussian { 254 } else { 500 }
    }

    /// What a live cell counts for, so far from the middle.
    pub fn weight(self, range: u16, x: i32, y: i32) -> u32 {
        let range = i32::from(range);
        let (on_axis, on_diagonal) = (x == 0 || y == 0, x.abs() == y.abs());
        u32::from(match self {
            _ if x.abs().max(y.abs()) > range => false,
            Self::Gaussian => return ((range + 1 - x.abs()) * (range + 1 - y.abs())) as u32,
            Self::Square => true,
            Self::Diamond => x.abs() + y.abs() <= range,
            Self::Circle => x * x + y * y <= range * range + range,
            Self::Euclidean => x * x + y * y <= range * range,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => on_axis,
            Self::Saltire => on_diagonal,
            Self::Star => on_axis || on_diagonal,
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Hexagon => (x - y).abs() <= range,
            Self::Asterisk => on_axis || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x >= 0),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Larger {
    pub range: u16,
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    /// Whether the counts of `survival` include the cell itself.
    pub counts_itself: bool,
    pub birth: Vec<RangeInclusive<u32>>,
    pub survival: Vec<RangeInclusive<u32>>,
}

impl Larger {
    pub fn checked(mut self) -> Result<&'static Self> {
        static KNOWN: Interner<Larger> = Interner::new();
        let longest = self.neighbourhood.longest_range();
        ensure!((1..=longest).contains(&self.range), "the range must be from 1 to {longest}");
        ensure!((2..=256).contains(&self.states), "it can have at most 256 states");
        let most = self.size();
        for counts in self.birth.iter().chain(&self.survival) {
            ensure!(!counts.is_empty(), "the limits {} and {} are in the wrong order", counts.start(), counts.end());
            ensure!(*counts.end() <= most, "the neighbourhood holds only {most}, not {}", counts.end());
        }
        // No notation has lists of limits that count the cell itself.
        if !self.has_single_limits() && std::mem::take(&mut self.counts_itself) {
            let lowered =
                |counts: &RangeInclusive<u32>| Some(counts.start().saturating_sub(1)..=counts.end().checked_sub(1)?);
            self.survival = self.survival.iter().filter_map(lowered).collect();
        }
        Ok(KNOWN.intern(self))
    }

    pub(super) fn has_single_limits(&self) -> bool {
        self.birth.len() == 1 && self.survival.len() == 1
    }

    /// The highest count there can be, with the cell itself.
    pub fn size(&self) -> u32 {
        1 + self.neighbours().map(|(.., weight)| weight).sum::<u32>()
    }

    /// With another neighbourhood, and with limits that are the same shares of it.
    pub fn rescaled(&self, range: u16, neighbourhood: Neighbourhood) -> Self {
        let mut scaled = Self { range: range.min(neighbourhood.longest_range()), neighbourhood, ..self.clone() };
        let factor = f64::from(scaled.size()) / f64::from(self.size());
        let scale = |count: &u32| ((f64::from(*count) * factor).round() as u32).max((*count).min(1));
        for counts in scaled.birth.iter_mut().chain(&mut scaled.survival) {
            *counts = scale(counts.start())..=scale(counts.end());
        }
        scaled
    }

    /// The place and the weight of each, without the cell itself.
    pub fn neighbours(&self) -> impl Iterator<Item = (i32, i32, u32)> + '_ {
        let side = || -i32::from(self.range)..=self.range.into();
        let cells = side().flat_map(move |y| side().map(move |x| (x, y, self.neighbourhood.weight(self.range, x, y))));
        cells.filter(|&(x, y, weight)| weight > 0 && (x, y) != (0, 0))
    }

    /// `neighbours` is the weight of the live cells round it.
    pub fn lives(&self, is_alive: bool, neighbours: u32) -> bool {
        let count = neighbours + u32::from(is_alive && self.counts_itself);
        (if is_alive { &self.survival } else { &self.birth }).iter().any(|counts| counts.contains(&count))
    }
}
