//! The mean colours of a tree's squares, for a far view under a rule whose states have colours.

use rustc_hash::FxHashMap;

use super::rule_look::state_colour;
use crate::formats::Style;
use crate::life::{LEAF_LEVEL, Node, Rule};

const MAX_REMEMBERED: usize = 1 << 20;

/// The sums of red, green and blue over some cells.
pub(super) type ColourSum = [f32; 3];

/// Sums the colours of squares, and remembers them from frame to frame, since most of a tree stays as it is.
pub(super) struct TreeTints {
    pub rule: Rule,
    colours: [ColourSum; 256],
    /// The sum for each node, by its hash.
    sums: FxHashMap<u64, ColourSum>,
}

impl TreeTints {
    pub fn new(rule: Rule, style: &Style) -> Self {
        let colour = |state: usize| state_colour(style, rule, state as u8).filter(|_| state > 0).unwrap_or_default();
        Self { rule, colours: std::array::from_fn(|state| colour(state).map(f32::from)), sums: FxHashMap::default() }
    }

    pub fn of_state(&self, state: u8) -> ColourSum {
        self.colours[usize::from(state)]
    }

    pub fn of_node(&mut self, node: &Node) -> ColourSum {
        if let Some(&sum) = self.sums.get(&node.hash) {
            return sum;
        }
        let sum = if node.level == LEAF_LEVEL {
            (0..256).map(|at| self.of_state(node.state(at % 16, at / 16))).fold([0.0; 3], added)
        } else {
            node.quarters().iter().flatten().map(|quarter| self.of_node(quarter)).fold([0.0; 3], added)
        };
        if self.sums.len() >= MAX_REMEMBERED {
            self.sums.clear();
        }
        self.sums.insert(node.hash, sum);
        sum
    }
}

pub(super) fn added(a: ColourSum, b: ColourSum) -> ColourSum {
    [0, 1, 2].map(|channel| a[channel] + b[channel])
}
