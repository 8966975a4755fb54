//! Guesses from its population when a soup has settled. A wrong guess costs only time, since the cells are then examined.
//!
//! `shaders/search/schedule.wgsl` does the same on the GPU.

/// The generations between two looks at a soup.
pub(super) const STRIDE: u64 = 16;
/// The longest period that is looked for, in strides.
pub(super) const LONGEST_LAG: usize = 30;
/// The populations must repeat for this many strides, and for longer as the soup ages.
pub(super) const SHORTEST_WINDOW: usize = 4;
/// Lags above 1 are tried only once in so many strides.
pub(super) const LAG_INTERVAL: usize = 16;

/// Whether the populations, of which there is one for each stride, have begun to repeat.
pub(super) fn seems_settled(populations: &[u128]) -> bool {
    let age = populations.len();
    let repeats_after = |lag: usize| {
        let window = (SHORTEST_WINDOW + age / 32).max(lag).min(LONGEST_LAG);
        window + lag <= age && (age - window..age).rev().all(|at| populations[at] == populations[at - lag])
    };
    (1..=if age.is_multiple_of(LAG_INTERVAL) { LONGEST_LAG } else { 1 }).any(repeats_after)
}
