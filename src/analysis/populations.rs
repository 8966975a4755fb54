//! Population against generation, in bounded memory.

use serde::Serialize;

use crate::life::Generation;

const MOST_SAMPLES: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Populations {
    samples: Vec<(Generation, u64)>,
    /// The least distance between samples, which rises as the run gets longer.
    spacing: u64,
}

impl Populations {
    pub fn samples(&self) -> &[(Generation, u64)] {
        &self.samples
    }

    /// Samples from this generation on are dropped, because an edit may have made them wrong.
    pub fn record(&mut self, generation: Generation, population: u64) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.0 < generation));
        // The last sample is always the present, and gives way until it is far enough from the one before.
        if let [.., (before, _), (last, _)] = self.samples[..]
            && last - before < self.spacing
        {
            self.samples.pop();
        }
        self.samples.push((generation, population));
        if self.samples.len() >= MOST_SAMPLES {
            self.spacing = 2 * (generation - self.samples[0].0) / MOST_SAMPLES as u64 + 1;
            self.samples.dedup_by(|sample, kept| sample.0 - kept.0 < self.spacing && sample.0 != generation);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Serialize> + '_ {
        #[derive(Serialize)]
        struct Row {
            generation: Generation,
            population: u64,
        }
        self.samples.iter().map(|&(generation, population)| Row { generation, population })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_is_thinned_and_a_step_back_drops_the_future() {
        let mut populations = Populations::default();
        (0..100_000).for_each(|generation| populations.record(generation, 2 * generation));
        let samples = populations.samples();
        assert!((1000..MOST_SAMPLES).contains(&samples.len()));
        assert_eq!((samples[0], samples[samples.len() - 1]), ((0, 0), (99_999, 199_998)));

        populations.record(1, 7);
        assert_eq!(populations.samples(), [(0, 0), (1, 7)]);
    }
}
