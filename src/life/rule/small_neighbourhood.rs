//! The neighbourhoods that the rule panel has toggles for.

use super::transitions::{Counts, HEXAGONAL, MOORE, Transitions, VON_NEUMANN};

/// The neighbourhoods of range 1 that a notation has a letter for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SmallNeighbourhood {
    Moore,
    VonNeumann,
    Hexagonal,
}

impl SmallNeighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::VonNeumann, Self::Hexagonal];

    pub(super) fn cells(self) -> usize {
        [MOORE, VON_NEUMANN, HEXAGONAL][self as usize]
    }

    pub fn size(self) -> u32 {
        self.cells().count_ones()
    }

    /// `None` unless the transitions only count these neighbours.
    pub fn counts(self, transitions: Transitions) -> Option<Counts> {
        transitions.counts_over(self.cells())
    }

    pub fn transitions(self, counts: Counts) -> Transitions {
        counts.transitions_over(self.cells())
    }
}
