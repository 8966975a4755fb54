//! Logic on bits as a list of gates. The GPU gets it as WGSL and the CPU evaluates it, each on many cells at once.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A value in a circuit, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wire {
    /// Value 0 is always false. The inputs follow it, and then the gates.
    pub value: usize,
    pub is_negated: bool,
}

impl Wire {
    pub const FALSE: Self = Self { value: 0, is_negated: false };
    pub const TRUE: Self = Self { value: 0, is_negated: true };

    pub fn input(number: usize) -> Self {
        Self { value: 1 + number, is_negated: false }
    }

    pub fn negated_if(self, negates: bool) -> Self {
        if negates { !self } else { self }
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// The only kind of gate: it chooses between two wires by a third. With a constant for one of the two it is an
/// and or an or, and with two that are opposite an exclusive or.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Gate {
    /// Never a negated wire: [`Circuit::choose`] swaps the other two instead.
    pub chooser: Wire,
    pub if_clear: Wire,
    pub if_set: Wire,
}

pub(crate) struct Circuit {
    pub inputs: usize,
    /// Each reads only the inputs and earlier gates.
    pub gates: Vec<Gate>,
    pub outputs: Vec<Wire>,
    /// The output of each gate so far, so that equal gates are shared.
    known: FxHashMap<Gate, Wire>,
}

impl Circuit {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::new(), outputs: Vec::new(), known: FxHashMap::default() }
    }

    /// Adds a gate, unless there is one like it or none is needed.
    pub fn choose(&mut self, chooser: Wire, if_clear: Wire, if_set: Wire) -> Wire {
        if chooser.is_negated {
            return self.choose(!chooser, if_set, if_clear);
        }
        match (if_clear, if_set) {
            _ if chooser == Wire::FALSE || if_clear == if_set => if_clear,
            (Wire::FALSE, Wire::TRUE) => chooser,
            (Wire::TRUE, Wire::FALSE) => !chooser,
            _ => *self.known.entry(Gate { chooser, if_clear, if_set }).or_insert_with_key(|&gate| {
                self.gates.push(gate);
                Wire { value: self.inputs + self.gates.len(), is_negated: false }
            }),
        }
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        self.choose(a, Wire::FALSE, b)
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        self.choose(a, b, Wire::TRUE)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        self.choose(a, b, !b)
    }

    /// The sum of three bits, lowest bit first.
    pub fn add(&mut self, [a, b, c]: [Wire; 3]) -> [Wire; 2] {
        let differ = self.xor(a, b);
        let carries = [self.and(a, b), self.and(c, differ)];
        [self.xor(c, differ), self.any(carries)]
    }

    /// Adds the gates of another circuit, which read these wires. Returns its outputs.
    pub fn embed(&mut self, other: &Self, inputs: &[Wire]) -> Vec<Wire> {
        let mut wires = [&[Wire::FALSE], inputs].concat();
        let here = |wires: &[Wire], wire: Wire| wires[wire.value].negated_if(wire.is_negated);
        for gate in &other.gates {
            wires.push(self.choose(here(&wires, gate.chooser), here(&wires, gate.if_clear), here(&wires, gate.if_set)));
        }
        other.outputs.iter().map(|&output| here(&wires, output)).collect()
    }

    /// The same, with only the gates that an output needs.
    pub fn pruned(mut self) -> Self {
        let first_gate = 1 + self.inputs;
        let mut is_needed = vec![false; first_gate + self.gates.len()];
        for output in &self.outputs {
            is_needed[output.value] = true;
        }
        for (index, gate) in self.gates.iter_mut().enumerate().rev() {
            if !is_needed[first_gate + index] {
                *gate = Gate { chooser: Wire::FALSE, if_clear: Wire::FALSE, if_set: Wire::FALSE };
            }
            for wire in [gate.chooser, gate.if_clear, gate.if_set] {
                is_needed[wire.value] = true;
            }
        }
        let mut pruned = Self::new(self.inputs);
        pruned.outputs = pruned.embed(&self, &Vec::from_iter((0..self.inputs).map(Wire::input)));
        pruned
    }

    pub fn any(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::FALSE, |any, wire| self.or(any, wire))
    }

    /// Whether the number that some wires spell, lowest bit first, is a wanted one. Numbers past the end of
    /// `is_wanted` do not occur, and may count either way.
    pub fn is_among(&mut self, bits: &[Wire], is_wanted: &[bool]) -> Wire {
        let Some((&highest, lower)) = bits.split_last().filter(|_| is_wanted.contains(&!is_wanted[0])) else {
            return if is_wanted[0] { Wire::TRUE } else { Wire::FALSE };
        };
        let (low, high) = is_wanted.split_at(is_wanted.len().min(1 << lower.len()));
        let if_clear = self.is_among(lower, low);
        let if_set = if low.starts_with(high) { if_clear } else { self.is_among(lower, high) };
        self.choose(highest, if_clear, if_set)
    }

    /// What it costs, where an and, an or or an exclusive or costs 1 and any other gate 2.
    pub fn cost(&self) -> usize {
        let is_simple =
            |gate: &Gate| gate.if_clear.value == 0 || gate.if_set.value == 0 || gate.if_clear == !gate.if_set;
        self.gates.iter().map(|gate| if is_simple(gate) { 1 } else { 2 }).sum()
    }

    /// The outputs, as the bits of a number, for the inputs as the bits of another.
    #[cfg(test)]
    pub fn evaluate(&self, inputs: u128) -> u32 {
        let mut values: Vec<bool> = (0..=self.inputs).map(|value| ((inputs << 1) >> value) & 1 == 1).collect();
        let read = |values: &[bool], wire: Wire| values[wire.value] != wire.is_negated;
        for gate in &self.gates {
            values.push(read(&values, if read(&values, gate.chooser) { gate.if_set } else { gate.if_clear }));
        }
        self.outputs.iter().rfold(0, |number, &wire| 2 * number + u32::from(read(&values, wire)))
    }
}
