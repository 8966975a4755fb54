//! Whether a cell lives next under a rule of two states, as a decision diagram that shares its branches.

use crate::life::circuit::{Circuit, Wire};
use crate::life::rule::transitions::{Counts, Transitions};

/// The wanted output for each value of the inputs, or `None` where that value cannot occur.
type Truth = Vec<Option<bool>>;

/// Whether a cell lives next. The inputs are the nine cells, starting from the south-east one.
pub(crate) fn square_circuit(transitions: Transitions) -> Circuit {
    smallest(&(0..512).map(|square| Some(transitions.get(square))).collect())
}

/// Whether a cell lives next. The inputs are the four bits of the whole square's count, and then the middle cell.
pub(crate) fn count_circuit(counts: Counts) -> Circuit {
    let output = |is_alive: bool, total: u32| {
        total.checked_sub(is_alive.into()).filter(|&others| others <= 8).map(|others| counts.lives(is_alive, others))
    };
    smallest(&(0..32).map(|inputs| output(inputs >= 16, inputs % 16)).collect())
}

/// The size of a diagram depends on the order of its inputs, so swap them while that helps.
fn smallest(truth: &Truth) -> Circuit {
    let inputs = truth.len().ilog2() as usize;
    let descend = |turn: usize| {
        let mut order: Vec<usize> = (0..inputs).map(|level| (level + turn) % inputs).collect();
        let mut best = Diagram::circuit(truth, &order);
        for (a, b) in (0..2).flat_map(|_| (0..inputs).flat_map(|a| (0..a).map(move |b| (a, b)))) {
            order.swap(a, b);
            match Diagram::circuit(truth, &order) {
                better if better.cost() < best.cost() => best = better,
                _ => order.swap(a, b),
            }
        }
        best
    };
    // Swapping finds only a local best, so it starts from a few rotations of the order.
    (0..inputs).step_by(inputs / 3).map(descend).min_by_key(Circuit::cost).expect("there are inputs")
}

/// A wire with its truth table, which covers only the levels that it depends on, and then repeats.
#[derive(Clone)]
struct Signal {
    wire: Wire,
    truth: Vec<bool>,
}

impl Signal {
    fn at(&self, index: usize) -> bool {
        self.truth[index % self.truth.len()]
    }

    fn negated(&self) -> Self {
        Self { wire: !self.wire, truth: self.truth.iter().map(|value| !value).collect() }
    }
}

struct Diagram<'a> {
    /// The input that each level tests, from the bottom up.
    order: &'a [usize],
    circuit: Circuit,
    signals: Vec<Signal>,
}

impl Diagram<'_> {
    fn circuit(truth: &Truth, order: &[usize]) -> Circuit {
        let index = |levels: usize| -> usize {
            order.iter().enumerate().map(|(level, input)| ((levels >> level) & 1) << input).sum()
        };
        let reordered: Truth = (0..truth.len()).map(|levels| truth[index(levels)]).collect();
        let inputs = order.iter().enumerate().map(|(level, &input)| Signal {
            wire: Wire::input(input),
            truth: (0..2 << level).map(|index| index >> level == 1).collect(),
        });
        let signals = [Signal { wire: Wire::FALSE, truth: vec![false] }].into_iter().chain(inputs).collect();
        let mut diagram = Diagram { order, circuit: Circuit::new(order.len()), signals };
        let output = diagram.build(&reordered).wire;
        diagram.circuit.outputs.push(output);
        diagram.circuit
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
        if let Some(either) = merged(low, high.iter().copied()) {
            return self.build(&either);
        }
        let halves = match merged(low, high.iter().map(|value| value.map(|value| !value))) {
            Some(low_or_opposite_of_high) => {
                let low = self.build(&low_or_opposite_of_high);
                [low.clone(), low.negated()]
            }
            None => [self.build(low), self.build(high)],
        };
        let input = Wire::input(self.order[low.len().ilog2() as usize]);
        let signal = Signal {
            wire: self.circuit.choose(input, halves[0].wire, halves[1].wire),
            truth: halves.iter().flat_map(|half| (0..low.len()).map(|index| half.at(index))).collect(),
        };
        self.signals.push(signal.clone());
        signal
    }
}

/// One table that serves for two, unless they disagree.
fn merged(first: &[Option<bool>], second: impl Iterator<Item = Option<bool>>) -> Option<Truth> {
    let either = |(&a, b): (&Option<bool>, Option<bool>)| a.zip(b).is_none_or(|(a, b)| a == b).then_some(a.or(b));
    first.iter().zip(second).map(either).collect()
}
