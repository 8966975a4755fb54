//! Larger than Life and HROT: rules that add up the weights of the cells in a neighbourhood.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::interning::Interner;
use super::neighbourhood::{Neighbourhood, Weights};
use crate::life::generation::Generation;

/// The most ranges in a list of counts. Each becomes a line of a shader.
const MAX_LIMITS: usize = 1000;

/// The counts at which a cell is born, or those at which it survives.
type Limits = Vec<RangeInclusive<u32>>;

/// A cell's count is the sum, over its neighbourhood, of each place's weight times the weight of the state there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Larger {
    pub weights: Weights,
    pub states: u16,
    /// One for each state. With none, state 1 weighs 1 and the others nothing.
    pub state_weights: Vec<u8>,
    /// Whether the cell's own place weighs 1 more than the neighbourhood says.
    pub counts_itself: bool,
    pub birth: Limits,
    pub survival: Limits,
}

impl Larger {
    /// A rule of two states over these weights, in which nothing is born or survives yet.
    pub fn over(weights: Weights) -> Self {
        let state_weights = Vec::new();
        let birth = Vec::new();
        let survival = Vec::new();
        Self { weights, states: 2, state_weights, counts_itself: false, birth, survival }
    }

    /// Refuses an impossible rule, and brings any other to its canonical form.
    pub fn checked(mut self) -> Result<&'static Self> {
        ensure!((2..=256).contains(&self.states), "it can have at most 256 states");
        let listed = self.state_weights.len();
        let states = self.states.into();
        ensure!([0, states].contains(&listed), "it needs a weight for each of its {states} states, and has {listed}");
        ensure!(self.heaviest_state_weight() < 16, "a state can weigh at most 15");
        let span = self.possible_counts();
        ensure!(span.end() - span.start() < 1 << 32, "its counts would not fit 32 bits");
        ensure!(self.birth.len().max(self.survival.len()) <= MAX_LIMITS, "it lists over {MAX_LIMITS} counts");
        let most = self.size();
        for counts in self.birth.iter().chain(&self.survival) {
            ensure!(!counts.is_empty(), "the limits {} and {} are in the wrong order", counts.start(), counts.end());
            ensure!(*counts.end() <= most, "the neighbourhood holds only {most}, not {}", counts.end());
        }
        ensure!(self.states == 2 || !self.has_b0(), "a rule with more than two states cannot have B0");

        if (0..self.states).all(|state| self.state_weight(state as u8) == u8::from(state == 1)) {
            self.state_weights.clear();
        }
        self.counts_itself &= !self.is_weighted();
        // No notation has lists of limits that count the cell itself.
        Ok(if self.has_single_limits() { self } else { self.without_itself() }.interned())
    }

    fn interned(self) -> &'static Self {
        static KNOWN: Interner<Larger> = Interner::new();
        KNOWN.intern(self)
    }

    pub(super) fn has_single_limits(&self) -> bool {
        self.birth.len() == 1 && self.survival.len() == 1
    }

    fn is_weighted(&self) -> bool {
        matches!(self.weights.neighbourhood(), Neighbourhood::Weighted(_))
    }

    pub fn state_weight(&self, state: u8) -> u8 {
        self.state_weights.get(usize::from(state)).copied().unwrap_or((state == 1).into())
    }

    pub fn heaviest_state_weight(&self) -> u8 {
        self.state_weights.iter().copied().max().unwrap_or(1)
    }

    /// The bits that the weight of a state needs.
    pub fn weight_bits(&self) -> u32 {
        self.heaviest_state_weight().max(1).ilog2() + 1
    }

    /// Golly's n: the highest count that there can be, unless the cell counts itself.
    fn greatest_count(&self) -> i64 {
        let places = self.weights.positive_total() + i64::from(self.weights.own_weight().max(0));
        places * i64::from(self.heaviest_state_weight())
    }

    /// The highest count that a notation may name.
    pub fn size(&self) -> u32 {
        let itself = if self.is_weighted() { 0 } else { self.heaviest_state_weight() };
        (self.greatest_count() + i64::from(itself)) as u32
    }

    /// Limits that hold every count, whatever the middle cell is taken to weigh.
    pub fn possible_counts(&self) -> RangeInclusive<i64> {
        let middle = i64::from(self.weights.at(0, 0));
        let heaviest = i64::from(self.heaviest_state_weight());
        (self.weights.negative_total() + middle.min(0)) * heaviest
            ..=(self.weights.positive_total() + middle.max(0) + 1) * heaviest
    }

    /// The rule with another neighbourhood, and its limits scaled to the new size.
    pub fn rescaled(&self, range: u16, neighbourhood: Neighbourhood) -> Result<Self> {
        let weights = Weights::new(neighbourhood, range.min(neighbourhood.longest_range()))?;
        let mut scaled = Self { weights, ..self.clone() };
        let factor = f64::from(scaled.size()) / f64::from(self.size());
        let scale = |count: &u32| ((f64::from(*count) * factor).round() as u32).max((*count).min(1));
        for counts in scaled.birth.iter_mut().chain(&mut scaled.survival) {
            *counts = scale(counts.start())..=scale(counts.end());
        }
        Ok(scaled)
    }

    /// What a cell that is dead, or alive, adds to its own count.
    pub fn own_share(&self, is_alive: bool) -> i64 {
        let place = self.weights.own_weight() + i32::from(self.counts_itself);
        i64::from(place) * i64::from(self.state_weight(is_alive.into()))
    }

    /// `neighbours` is the count without the cell itself.
    pub fn lives(&self, is_alive: bool, neighbours: i64) -> bool {
        let limits = if is_alive { &self.survival } else { &self.birth };
        u32::try_from(neighbours + self.own_share(is_alive)).is_ok_and(|count| holds(limits, count))
    }

    /// The count of a cell's neighbours in empty space.
    pub fn count_in_empty_space(&self) -> i64 {
        (self.weights.positive_total() + self.weights.negative_total()) * i64::from(self.state_weight(0))
    }

    /// Whether cells are born with no neighbours, in a background that is hidden. Where dead cells weigh something,
    /// 0 is a count like any other.
    pub(super) fn has_b0(&self) -> bool {
        self.state_weight(0) == 0 && holds(&self.birth, 0)
    }

    /// Whether that background dies again.
    pub(super) fn strobes(&self) -> bool {
        self.has_b0() && !holds(&self.clone().without_itself().survival, self.greatest_count() as u32)
    }

    /// The rule without B0 that takes the cells shown at `generation` to those shown next.
    pub(super) fn shown_from(&'static self, generation: Generation) -> &'static Self {
        if !self.has_b0() {
            return self;
        }
        let plain = self.clone().without_itself();
        let most = self.greatest_count() as u32;
        let not = |limits: &Limits| complement(limits, most);
        let reversed = |limits: &Limits| reverse(limits, most);
        let (birth, survival) = match (self.strobes(), generation % 2) {
            (false, _) => (not(&reversed(&plain.survival)), not(&reversed(&plain.birth))),
            (true, 0) => (not(&plain.birth), not(&plain.survival)),
            (true, _) => (reversed(&plain.survival), reversed(&plain.birth)),
        };
        Self { birth, survival, ..plain }.interned()
    }

    /// The same rule, but one with B0 fills empty space for all to see. Every state weighs 1 more, so no count is 0.
    pub fn with_background_shown(self) -> Self {
        if !self.has_b0() {
            return self;
        }
        let plain = self.without_itself();
        let places = plain.weights.positive_total() + plain.weights.negative_total();
        let raised = |limits: &Limits| shifted(limits, places + i64::from(plain.weights.own_weight()));
        let state_weights = (0..plain.states).map(|state| plain.state_weight(state as u8) + 1).collect();
        Self { birth: raised(&plain.birth), survival: raised(&plain.survival), state_weights, ..plain }
    }

    /// The same rule, with limits that leave out the 1 that `counts_itself` adds.
    fn without_itself(self) -> Self {
        if !self.counts_itself {
            return self;
        }
        let [birth, survival] = [(&self.birth, 0), (&self.survival, 1)]
            .map(|(limits, state)| shifted(limits, -i64::from(self.state_weight(state))));
        Self { birth, survival, counts_itself: false, ..self }
    }
}

fn holds(limits: &Limits, count: u32) -> bool {
    limits.iter().any(|counts| counts.contains(&count))
}

/// What falls below 0 is left out.
pub(super) fn shifted(limits: &Limits, by: i64) -> Limits {
    let moved = |count: &u32| u32::try_from(i64::from(*count) + by).ok();
    limits.iter().filter_map(|counts| Some(moved(counts.start()).unwrap_or(0)..=moved(counts.end())?)).collect()
}

/// Replaces each count by `most` less that count.
fn reverse(limits: &Limits, most: u32) -> Limits {
    limits
        .iter()
        .filter_map(|counts| Some(most.saturating_sub(*counts.end())..=most.checked_sub(*counts.start())?))
        .collect()
}

/// The other counts, up to `most`.
fn complement(limits: &Limits, most: u32) -> Limits {
    let mut sorted = limits.clone();
    sorted.sort_by_key(|counts| *counts.start());
    let mut gaps = Vec::new();
    let mut next = 0;
    for counts in sorted {
        if next < *counts.start() {
            gaps.push(next..=counts.start() - 1);
        }
        next = next.max(counts.end() + 1);
    }
    gaps.push(next..=most);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// Joins counts that follow each other.
pub(crate) fn limits_of(counts: impl IntoIterator<Item = u32>) -> Limits {
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable();
    counts.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..=run[run.len() - 1]).collect()
}
