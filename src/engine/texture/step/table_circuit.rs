//! Turns a small decision tree into straight-line WGSL, which steps 32 cells at once. For each node it works out a
//! mask of the cells whose walk comes by there.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use crate::life::DecisionTree;

const ALL: &str = "0xffffffffu";
const NONE: &str = "0u";

/// The function `next_word` and the number of its gates, unless that is more than `most_gates`.
pub(super) fn table_circuit(tree: &DecisionTree, planes: u32, most_gates: usize) -> Option<(String, usize)> {
    let mut circuit = Circuit { planes, names: HashMap::new(), lines: String::new() };
    let mut reached = BTreeMap::from([(tree.root, ALL.to_owned())]);
    let (&middle, neighbours) = tree.places.split_last()?;
    for &place in neighbours {
        let mut next = BTreeMap::new();
        for (node, cells) in reached {
            let branches = tree.node(node);
            for (_, &branch) in
                branches.iter().enumerate().filter(|&(state, branch)| !branches[..state].contains(branch))
            {
                let taking =
                    circuit.in_states(place, &branches.iter().map(|&other| other == branch).collect::<Vec<_>>());
                let (arriving, earlier) =
                    (circuit.and(&cells, &taking), next.remove(&branch).unwrap_or(NONE.to_owned()));
                next.insert(branch, circuit.or(&earlier, &arriving));
            }
            if circuit.names.len() > most_gates {
                return None;
            }
        }
        reached = next;
    }
    let mut outputs = String::new();
    for plane in 0..planes {
        let mut output = NONE.to_owned();
        for (&node, cells) in &reached {
            let has_bit = circuit.in_states(
                middle,
                &tree.node(node).iter().map(|result| (result >> plane) & 1 == 1).collect::<Vec<_>>(),
            );
            let here = circuit.and(cells, &has_bit);
            output = circuit.or(&output, &here);
            if circuit.names.len() > most_gates {
                return None;
            }
        }
        outputs += &format!("{output}, ");
    }
    let text = format!(
        "fn next_word(square: Square, is_odd: bool) -> State {{\n{}    return State({outputs});\n}}\n",
        circuit.lines
    );
    Some((text, circuit.names.len()))
}

struct Circuit {
    planes: u32,
    /// Of each expression that has been written.
    names: HashMap<String, String>,
    lines: String,
}

impl Circuit {
    /// The cells at a place of the square whose states are wanted.
    fn in_states(&mut self, place: usize, is_wanted: &[bool]) -> String {
        self.by_bits(place, is_wanted, self.planes)
    }

    /// The same from the lowest `bits` of the state. States that do not exist may count either way.
    fn by_bits(&mut self, place: usize, is_wanted: &[bool], bits: u32) -> String {
        if is_wanted.iter().all(|&wanted| wanted == is_wanted[0]) {
            return if is_wanted[0] { ALL } else { NONE }.to_owned();
        }
        let (low, high) = is_wanted.split_at(is_wanted.len().min(1 << (bits - 1)));
        if low.starts_with(high) {
            return self.by_bits(place, low, bits - 1);
        }
        let (low, high, bit) = (
            self.by_bits(place, low, bits - 1),
            self.by_bits(place, high, bits - 1),
            format!("square[{place}][{}]", bits - 1),
        );
        let (if_clear, if_set) = (self.and(&format!("~{bit}"), &low), self.and(&bit, &high));
        self.or(&if_clear, &if_set)
    }

    fn and(&mut self, a: &str, b: &str) -> String {
        self.gate(a, '&', b, [ALL, NONE])
    }

    fn or(&mut self, a: &str, b: &str) -> String {
        self.gate(a, '|', b, [NONE, ALL])
    }

    fn gate(&mut self, a: &str, operator: char, b: &str, [neutral, absorbing]: [&str; 2]) -> String {
        if a == neutral || b == absorbing {
            return b.to_owned();
        } else if b == neutral || a == absorbing {
            return a.to_owned();
        }
        let name = format!("gate{}", self.names.len());
        let written = self.names.entry(format!("{a} {operator} {b}")).or_insert_with_key(|expression| {
            writeln!(self.lines, "    let {name} = {expression};").expect("strings take any text");
            name
        });
        written.clone()
    }
}
