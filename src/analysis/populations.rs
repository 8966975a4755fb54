//! Population against generation, in bounded memory.

use serde::Serialize;

use crate::life::Generation;

const MAX_STRETCHES: usize = 4096;
/// No stretch covers more than one part in so many of the time before it, which keeps a logarithmic plot smooth.
const EARLY_DETAIL: u64 = 24;

/// What was counted over some generations, which at first are only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub first: Generation,
    pub last: Generation,
    /// The population at the first generation.
    pub population: u128,
    pub least: u128,
    pub most: u128,
    /// Whether every generation of it was counted.
    pub is_complete: bool,
}

impl Stretch {
    fn of(generation: Generation, population: u128) -> Self {
        Self { first: generation, last: generation, population, least: population, most: population, is_complete: true }
    }

    /// Whether no generation is missing from the two, or between them.
    pub fn runs_into(&self, next: &Self) -> bool {
        self.is_complete && next.is_complete && self.last + 1 == next.first
    }

    pub fn absorb(&mut self, next: &Self) {
        let least = self.least.min(next.least);
        let most = self.most.max(next.most);
        *self = Self { last: next.last, least, most, is_complete: self.runs_into(next), ..*self };
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Populations {
    stretches: Vec<Stretch>,
    /// The generations that one stretch may cover, which rises as the run gets longer.
    spacing: u64,
}

impl Populations {
    /// What is known from this generation on is dropped, because an edit may have made it wrong.
    pub fn record(&mut self, generation: Generation, population: u128) {
        let stretches = &mut self.stretches;
        stretches.truncate(stretches.partition_point(|stretch| stretch.first < generation));
        if let Some(cut) = stretches.last_mut().filter(|stretch| stretch.last >= generation) {
            *cut = Stretch::of(cut.first, cut.population);
        }
        // The last stretch is always the present alone.
        if let [.., before, last] = &mut stretches[..]
            && last.last - before.first < self.spacing.min(before.first / EARLY_DETAIL)
        {
            before.absorb(last);
            stretches.pop();
        }
        if stretches.len() >= MAX_STRETCHES {
            self.spacing = (generation - stretches[0].first) / (MAX_STRETCHES as u64 / 4) + 1;
            *stretches = merged(stretches, |first| self.spacing.min(first / EARLY_DETAIL));
        }
        stretches.push(Stretch::of(generation, population));
    }

    /// The stretches, joined until there are about `count`, as for the columns of a plot.
    pub fn summarised(&self, count: u64, is_logarithmic: bool) -> Vec<Stretch> {
        let span = self.stretches.first().zip(self.stretches.last()).map_or(0, |(first, last)| last.last - first.first);
        let even = span / count.max(1) + 1;
        merged(&self.stretches, |first| if is_logarithmic { even.min(first / count.max(1)) } else { even })
    }

    pub fn rows(&self) -> impl Iterator<Item = PopulationRow> + '_ {
        self.stretches.iter().map(|stretch| PopulationRow { generation: stretch.first, population: stretch.population })
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct PopulationRow {
    pub generation: Generation,
    pub population: u128,
}

fn merged(stretches: &[Stretch], spacing: impl Fn(Generation) -> u64) -> Vec<Stretch> {
    let mut merged: Vec<Stretch> = Vec::new();
    for stretch in stretches {
        match merged.last_mut().filter(|open| stretch.last - open.first < spacing(open.first)) {
            Some(open) => open.absorb(stretch),
            None => merged.push(*stretch),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_extremes_and_a_step_back_drops_the_future() {
        let mut populations = Populations::default();
        for generation in 0..100_000 {
            populations.record(generation, if generation == 54_321 { 99 } else { u128::from(generation % 30) })
        }
        assert!((1000..=MAX_STRETCHES).contains(&populations.stretches.len()));
        assert!(populations.stretches.is_sorted_by(Stretch::runs_into));
        assert_eq!(populations.rows().last(), Some(PopulationRow { generation: 99_999, population: 9 }));
        let halves = populations.summarised(2, false);
        assert_eq!([(halves[0].least, halves[0].most), (halves[1].least, halves[1].most)], [(0, 29), (0, 99)]);

        populations.record(2, 7);
        assert_eq!(populations.stretches, [Stretch::of(0, 0), Stretch::of(1, 1), Stretch::of(2, 7)]);
        populations.record(4, 7);
        assert!(!populations.summarised(1, false)[0].is_complete);
    }
}
