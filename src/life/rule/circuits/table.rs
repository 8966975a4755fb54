//! A small decision tree as a circuit. For each node it works out whether a cell's walk comes by there.

use std::collections::BTreeMap;

use super::state_at;
use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::table::DecisionTree;

/// From the bits of nine states to those of the next, unless that costs more than `most_cost`.
pub(crate) fn table_circuit(tree: &DecisionTree, most_cost: usize) -> Option<Circuit> {
    let bit_planes = (tree.states - 1).ilog2() as usize + 1;
    let mut circuit = Circuit::new(9 * bit_planes);
    let mut reached = BTreeMap::from([(tree.root, Wire::TRUE)]);
    let (&middle, neighbours) = tree.places.split_last()?;
    for &place in neighbours {
        let mut next = BTreeMap::new();
        for (node, is_here) in reached {
            let branches = tree.node(node);
            let distinct = branches.iter().enumerate().filter(|&(state, branch)| !branches[..state].contains(branch));
            for (_, &branch) in distinct {
                let states: Vec<bool> = branches.iter().map(|&other| other == branch).collect();
                let takes_it = circuit.is_among(&state_at(place, bit_planes), &states);
                let arrives = circuit.and(is_here, takes_it);
                let is_there = next.entry(branch).or_insert(Wire::FALSE);
                *is_there = circuit.or(*is_there, arrives);
            }
            (circuit.cost() <= most_cost).then_some(())?;
        }
        reached = next;
    }
    for bit in 0..bit_planes {
        let mut output = Wire::FALSE;
        for (&node, &is_here) in &reached {
            let states: Vec<bool> = tree.node(node).iter().map(|result| (result >> bit) & 1 == 1).collect();
            let has_bit = circuit.is_among(&state_at(middle, bit_planes), &states);
            let is_set = circuit.and(is_here, has_bit);
            output = circuit.or(output, is_set);
            (circuit.cost() <= most_cost).then_some(())?;
        }
        circuit.outputs.push(output);
    }
    Some(circuit)
}
