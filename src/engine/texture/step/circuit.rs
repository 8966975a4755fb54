//! Builds a rule's logic as straight-line WGSL: a decision diagram that shares its branches.

use std::fmt::Write;

use crate::engine::shape::Spelling;
use crate::life::Rule;
use crate::life::{Counts, Transitions};

/// The wanted output for each value of the inputs, or `None` where that value cannot occur.
pub(super) type Truth = Vec<Option<bool>>;

/// Over the nine cells, with the south-east one as input 0.
pub(super) fn over_cells(table: Transitions) -> Truth {
    (0..512).map(|square| Some(table.get(square))).collect()
}

/// Over the four bits of the whole square's count, and then the centre.
pub(super) fn over_count(counts: Counts) -> Truth {
    let output =
        |alive: bool, total: u32| total.checked_sub(alive.into()).filter(|n| *n <= 8).map(|n| counts.lives(alive, n));
    (0..32).map(|inputs| output(inputs >= 16, inputs % 16)).collect()
}

/// The function `lives`, which follows `even` or `odd` by the parity of the generation.
pub(super) fn lives_function(even: &Truth, odd: &Truth) -> String {
    let inputs: String = (0..even.len().ilog2()).map(|input| format!("in{input}: Word, ")).collect();
    let branch =
        if even == odd { String::new() } else { format!("    if is_odd {{\n{}    }}\n", smallest(odd).text()) };
    format!("fn lives({inputs}is_odd: bool) -> Word {{\n{branch}{}}}\n", smallest(even).text())
}

/// The size of a diagram depends on the order of its inputs, so swap them while that helps.
fn smallest(truth: &Truth) -> Circuit {
    let inputs = truth.len().ilog2() as usize;
    let descend = |turn: usize| {
        let mut order: Vec<usize> = (0..inputs).map(|level| (level + turn) % inputs).collect();
        let mut best = Circuit::new(truth, &order);
        for (a, b) in (0..2).flat_map(|_| (0..inputs).flat_map(|a| (0..a).map(move |b| (a, b)))) {
            order.swap(a, b);
            match Circuit::new(truth, &order) {
                better if better.operations < best.operations => best = better,
                _ => order.swap(a, b),
            }
        }
        best
    };
    // Swapping finds only a local best, so it starts from a few rotations of the order.
    let rotations = (0..inputs).step_by(inputs / 3);
    rotations.map(descend).min_by_key(|circuit| circuit.operations).expect("there are inputs")
}

/// A value in the circuit. Its truth table covers only the levels that it depends on, and repeats.
#[derive(Clone)]
struct Signal {
    name: String,
    truth: Vec<bool>,
}

impl Signal {
    fn at(&self, index: usize) -> bool {
        self.truth[index % self.truth.len()]
    }

    fn constant(&self) -> Option<bool> {
        (self.truth.len() == 1).then(|| self.truth[0])
    }

    fn negated(&self) -> Self {
        Self { name: format!("~{}", self.name), truth: self.truth.iter().map(|value| !value).collect() }
    }
}

struct Circuit {
    /// The input that each level tests, from the bottom up.
    order: Vec<usize>,
    signals: Vec<Signal>,
    lines: String,
    operations: usize,
    output: String,
}

impl Circuit {
    fn new(truth: &Truth, order: &[usize]) -> Self {
        let index = |levels: usize| {
            order.iter().enumerate().map(|(level, input)| ((levels >> level) & 1) << input).sum::<usize>()
        };
        let reordered: Truth = (0..truth.len()).map(|levels| truth[index(levels)]).collect();
        let input = |(level, input): (usize, &usize)| Signal {
            name: format!("in{input}"),
            truth: (0..2 << level).map(|i| i >> level == 1).collect(),
        };
        let zero = Signal { name: "Word(0u)".to_owned(), truth: vec![false] };
        let signals = [zero].into_iter().chain(order.iter().enumerate().map(input)).collect();
        let mut circuit =
            Self { order: order.to_vec(), signals, lines: String::new(), operations: 0, output: String::new() };
        circuit.output = circuit.build(&reordered).name;
        circuit
    }

    fn text(&self) -> String {
        format!("{}    return {};\n", self.lines, self.output)
    }

    fn build(&mut self, wanted: &[Option<bool>]) -> Signal {
        for signal in self.signals.iter().filter(|signal| signal.truth.len() <= wanted.len()) {
            let fits = |flip: bool| {
                wanted.iter().enumerate().all(|(i, value)| value.is_none_or(|value| value == (signal.at(i) != flip)))
            };
            if fits(false) {
                return signal.clone();
            } else if fits(true) {
                return signal.negated();
            }
        }

        let (low, high) = wanted.split_at(wanted.len() / 2);
        let input = format!("in{}", self.order[low.len().ilog2() as usize]);
        if let Some(either) = merge(low, high, false) {
            return self.build(&either);
        }
        let (expression, operations, halves) = if let Some(flipping) = merge(low, high, true) {
            let low = self.build(&flipping);
            (format!("{input} ^ {}", low.name), 1, [low.clone(), low.negated()])
        } else {
            let (low, high) = (self.build(low), self.build(high));
            let (expression, operations) = match (low.constant(), high.constant()) {
                (Some(false), _) => (format!("{input} & {}", high.name), 1),
                (Some(true), _) => (format!("~{input} | {}", high.name), 1),
                (_, Some(false)) => (format!("~{input} & {}", low.name), 1),
                (_, Some(true)) => (format!("{input} | {}", low.name), 1),
                _ => (format!("({input} & {}) | (~{input} & {})", high.name, low.name), 2),
            };
            (expression, operations, [low, high])
        };

        let name = format!("gate{}", self.signals.len());
        writeln!(self.lines, "    let {name} = {expression};").expect("strings take any text");
        self.operations += operations;
        let truth = halves.iter().flat_map(|half| (0..low.len()).map(|i| half.at(i))).collect();
        self.signals.push(Signal { name: name.clone(), truth });
        self.signals[self.signals.len() - 1].clone()
    }
}

/// One table that serves as `low` and, flipped or not, as `high`.
fn merge(low: &[Option<bool>], high: &[Option<bool>], flip: bool) -> Option<Truth> {
    let merged = low.iter().zip(high).map(|(low, high)| match (*low, high.map(|value| value != flip)) {
        (Some(a), Some(b)) if a != b => None,
        (a, b) => Some(a.or(b)),
    });
    merged.collect()
}

/// The module that evolves a rule that has transitions, and the function `lives` if that module needs one.
pub(crate) fn rule_logic(rule: Rule, spelling: Spelling) -> (&'static str, String) {
    let (even, odd) = rule.shown_transitions(0).zip(rule.shown_transitions(1)).expect("the rule has transitions");
    match even.counts().zip(odd.counts()) {
        Some((Counts::LIFE, Counts::LIFE)) if spelling == Spelling::TwoInput => ("step/life_two_input", String::new()),
        Some((Counts::LIFE, Counts::LIFE)) => ("step/life", String::new()),
        Some((even, odd)) => ("step/totalistic", lives_function(&over_count(even), &over_count(odd))),
        None => ("step/map", lives_function(&over_cells(even), &over_cells(odd))),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::life::testing::{FAMILIES, random_rule};

    /// Evaluates the text of a circuit, in which no line has more than an `|` of two terms.
    fn output(circuit: &Circuit, inputs: usize) -> bool {
        let mut values: HashMap<String, bool> =
            (0..9).map(|input| (format!("in{input}"), (inputs >> input) & 1 == 1)).collect();
        values.insert("Word0u".to_owned(), false);
        for line in circuit.text().replace(['(', ')', ';'], "").replace("return", "let output =").lines() {
            let (name, expression) = line.trim().strip_prefix("let ").unwrap().split_once(" = ").unwrap();
            let signal = |text: &str| values[text.trim_start_matches('~')] != (text.matches('~').count() % 2 == 1);
            let parity = |text: &str| text.split(" ^ ").fold(false, |sum, text| sum != signal(text));
            let value = expression.split(" | ").any(|term| term.split(" & ").all(parity));
            values.insert(name.to_owned(), value);
        }
        values["output"]
    }

    #[test]
    fn a_circuit_computes_its_truth_table() {
        for (family, seed) in FAMILIES.into_iter().zip(0..) {
            let transitions = random_rule(family, seed).transitions().unwrap();
            let truth = transitions.counts().map_or_else(|| over_cells(transitions), over_count);
            let circuit = smallest(&truth);
            for (inputs, wanted) in truth.iter().enumerate() {
                assert!(wanted.is_none_or(|wanted| wanted == output(&circuit, inputs)), "{family}, inputs {inputs:b}");
            }
        }
    }
}
