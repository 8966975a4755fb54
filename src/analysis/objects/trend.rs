//! Finds the period of a population that may be growing.

/// In every period the population gains the same as in the last, generation for generation.
#[derive(Clone, Copy)]
pub(crate) struct Trend {
    pub period: usize,
    /// The mean gain in a period. What has been made may have more cells in some phases than in others.
    pub growth: f64,
    /// The generation from which that holds.
    pub onset: usize,
}

impl Trend {
    /// Finds a trend that holds for the whole later half of the populations, and for three periods.
    pub fn of(populations: &[i64]) -> Option<Self> {
        let length = populations.len();
        (1..=length / 6).find_map(|period| {
            let gain_to = |end: usize| populations[end] - populations[end - period];
            let last_change = (2 * period..length).rfind(|&end| gain_to(end) != gain_to(end - period));
            let onset = Some(last_change.map_or(0, |end| end + 1 - 2 * period)).filter(|&onset| onset <= length / 2)?;
            Some(Self {
                period,
                growth: (length - period..length).map(gain_to).sum::<i64>() as f64 / period as f64,
                onset,
            })
        })
    }
}
