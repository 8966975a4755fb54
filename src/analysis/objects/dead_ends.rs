//! Remembers the sets of clusters whose runs have failed. In chaos, runs from neighbouring clusters soon take in the
//! same ones.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::engine::Bitmap;

#[derive(Default)]
pub(super) struct DeadEnds {
    /// For the hash of each set, how many more clusters its run was allowed to reach.
    failed: FxHashMap<u64, usize>,
    /// The sets that the present run has started from.
    path: Vec<(u64, usize)>,
}

impl DeadEnds {
    /// Whether a run that may reach so many more clusters has a chance. The members lie in a window with that corner.
    pub fn enter(&mut self, members: &Bitmap, [x, y]: [i32; 2], most_reached: usize) -> bool {
        let rows = members.used_rows();
        let left = members.columns().trailing_zeros();
        let mut hasher = DefaultHasher::new();
        let top = rows.trailing_zeros();
        let mut sum = 0u128;
        for row in top..=rows.ilog2() {
            sum = (sum.rotate_left(61) ^ members.row(row as usize) >> left)
                .wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645);
        }
        (x + left as i32, y + top as i32, sum).hash(&mut hasher);
        self.path.push((hasher.finish(), most_reached));
        self.failed.get(&hasher.finish()).is_none_or(|&allowed| allowed < most_reached)
    }

    /// Ends a run. `has_failed` is set only if it would have failed in any window.
    pub fn end_run(&mut self, has_failed: bool) {
        for (set, most_reached) in self.path.drain(..).filter(|_| has_failed) {
            let allowed = self.failed.entry(set).or_default();
            *allowed = most_reached.max(*allowed);
        }
    }
}
