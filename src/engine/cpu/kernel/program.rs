//! A rule's circuit as a list of instructions, each of which works on a whole square of cells.

use super::rows::Rows;
use super::word::Word;
use crate::life::{Circuit, Gate, Rule, Wire, places_of};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// A thread's registers for squares of one size. Each holds a value of a circuit for every cell, and the first stays empty.
#[derive(Clone, Default)]
pub(crate) struct Scratch(Vec<CacheLine>);

struct Registers<'a, W: Word, const N: usize> {
    simd: W::Simd,
    numbers: &'a mut [u64],
}

impl<'a, W: Word, const N: usize> Registers<'a, W, N> {
    #[inline(always)]
    fn new(simd: W::Simd, count: usize, scratch: &'a mut Scratch) -> Self {
        let lines = count * N * W::NUMBERS / 8;
        if scratch.0.len() < lines {
            scratch.0.resize(lines, CacheLine([0; 8]));
        }
        Self { simd, numbers: bytemuck::cast_slice_mut(&mut scratch.0) }
    }

    #[inline(always)]
    fn get(&self, register: usize) -> Rows<W, N> {
        Rows::from_numbers(self.simd, &self.numbers[register * N * W::NUMBERS..])
    }

    #[inline(always)]
    fn set(&mut self, register: usize, rows: Rows<W, N>) {
        rows.write_to(&mut self.numbers[register * N * W::NUMBERS..]);
    }

    /// Fills a register with one number in even rows, and another in odd ones.
    #[inline(always)]
    fn fill(&mut self, register: usize, numbers: [u64; 2]) {
        for n in 0..N {
            self.numbers[(register * N + n) * W::NUMBERS..][..W::NUMBERS].fill(numbers[n % 2]);
        }
    }
}

/// An instruction, with the registers that it reads.
#[derive(Clone, Copy)]
enum Operation {
    And(usize, usize),
    AndNot(usize, usize),
    Or(usize, usize),
    Xor(usize, usize),
    Choose { chooser: usize, if_clear: usize, if_set: usize, negates_if_set: bool },
}

pub(crate) struct Program {
    /// The cells that the circuit reads, each as a plane, a step across and down, and a register.
    cells: Vec<(usize, [i32; 2], usize)>,
    /// The registers that mark odd columns and odd rows, if the circuit reads them.
    parity: Option<[usize; 2]>,
    /// The registers for the bits of the count, if the circuit reads them.
    count: Option<[usize; 4]>,
    /// Whether every odd state counts as alive, and not only state 1.
    odd_states_live: bool,
    /// Each operation, with the register that it writes.
    instructions: Vec<(Operation, usize)>,
    /// The bits of the next state. Here a wire's value is a register.
    outputs: Vec<Wire>,
    registers: usize,
}

impl Program {
    /// The circuit is one from [`rule_circuit`](crate::life::rule_circuit).
    pub fn new(circuit: &Circuit, rule: Rule) -> Self {
        let last_uses = last_uses(circuit);
        let first_gate = 1 + circuit.inputs;
        // Where each value is held, and whether what is held there is its opposite.
        let mut held = Vec::from_iter((0..first_gate).map(|value| Wire { value, is_negated: false }));
        let locate = |held: &[Wire], wire: Wire| if wire.is_negated { !held[wire.value] } else { held[wire.value] };
        // Registers are used again, so that those of even a large circuit stay in the nearest cache.
        let mut free = Vec::new();
        let mut registers = first_gate;
        let mut instructions = Vec::new();
        for (gate, value) in circuit.gates.iter().zip(first_gate..) {
            let wires = [gate.chooser, gate.if_clear, gate.if_set];
            let (operation, is_negated) = Operation::of(wires.map(|wire| locate(&held, wire)));
            for wire in wires.into_iter().filter(|wire| wire.value != 0 && last_uses[wire.value] == Some(value)) {
                free.retain(|&register| register != held[wire.value].value);
                free.push(held[wire.value].value);
            }
            let register = free.pop().unwrap_or(registers);
            registers = registers.max(register + 1);
            instructions.push((operation, register));
            held.push(Wire { value: register, is_negated });
        }
        let is_used = |input: &usize| last_uses[1 + input].is_some();
        let cell_bits = circuit.inputs - 6;
        let planes = circuit.outputs.len();
        let places = places_of(rule);
        Self {
            cells: (0..cell_bits)
                .filter(is_used)
                .map(|input| (input % planes, places[input / planes], 1 + input))
                .collect(),
            parity: (cell_bits..cell_bits + 2).find(is_used).map(|_| [1, 2].map(|axis| cell_bits + axis)),
            count: (cell_bits + 2..circuit.inputs).find(is_used).map(|_| [3, 4, 5, 6].map(|bit| cell_bits + bit)),
            odd_states_live: rule.has_marks(),
            instructions,
            outputs: circuit.outputs.iter().map(|&output| locate(&held, output)).collect(),
            registers,
        }
    }

    /// Its length in instructions.
    pub fn length(&self) -> usize {
        self.cells.len() + self.instructions.len()
    }

    /// Takes the bits of the cells' states, lowest first, a generation on.
    #[inline(always)]
    pub fn run<W: Word, const N: usize>(&self, simd: W::Simd, planes: &mut [Rows<W, N>], scratch: &mut Scratch) {
        let mut registers = Registers::<W, N>::new(simd, self.registers, scratch);
        if let Some(count) = self.count {
            let mut live = planes[0];
            for &higher in if self.odd_states_live { &[] } else { &planes[1..] } {
                live = live & !higher;
            }
            let bits = live.counts();
            for bit in 0..4 {
                registers.set(count[bit], bits[bit]);
            }
        }
        if let Some([columns, rows]) = self.parity {
            registers.fill(columns, [0xaaaa_aaaa_aaaa_aaaa; 2]);
            registers.fill(rows, [0, u64::MAX]);
        }
        for &(plane, place, register) in &self.cells {
            registers.set(register, planes[plane].neighbours(place));
        }
        for &(operation, register) in &self.instructions {
            registers.set(register, operation.apply(&registers));
        }
        for (plane, output) in planes.iter_mut().zip(&self.outputs) {
            let rows = registers.get(output.value);
            *plane = if output.is_negated { !rows } else { rows };
        }
    }
}

/// For each value, the last gate that needs it. Outputs are needed for good.
fn last_uses(circuit: &Circuit) -> Vec<Option<usize>> {
    let first_gate = 1 + circuit.inputs;
    let mut last_uses = vec![None; first_gate + circuit.gates.len()];
    for output in &circuit.outputs {
        last_uses[output.value] = Some(usize::MAX);
    }
    for (index, &Gate { chooser, if_clear, if_set }) in circuit.gates.iter().enumerate().rev() {
        for wire in [chooser, if_clear, if_set] {
            last_uses[wire.value].get_or_insert(first_gate + index);
        }
    }
    last_uses
}

impl Operation {
    /// The cheapest operation for a gate, and whether that gives the opposite of the gate's value.
    fn of([chooser, if_clear, if_set]: [Wire; 3]) -> (Self, bool) {
        if chooser.is_negated {
            return Self::of([!chooser, if_set, if_clear]);
        }
        let negates_if_set = if_clear.is_negated != if_set.is_negated;
        let operation = match (chooser.value, if_clear.value, if_set.value, negates_if_set) {
            (chooser, 0, if_set, false) => Self::And(chooser, if_set),
            (chooser, 0, if_set, true) => Self::AndNot(chooser, if_set),
            (chooser, if_clear, 0, false) => Self::AndNot(if_clear, chooser),
            (chooser, if_clear, 0, true) => Self::Or(chooser, if_clear),
            (chooser, if_clear, if_set, true) if if_clear == if_set => Self::Xor(chooser, if_clear),
            (chooser, if_clear, if_set, _) => Self::Choose { chooser, if_clear, if_set, negates_if_set },
        };
        (operation, if_clear.is_negated)
    }

    #[inline(always)]
    fn apply<W: Word, const N: usize>(self, registers: &Registers<W, N>) -> Rows<W, N> {
        match self {
            Self::And(a, b) => registers.get(a) & registers.get(b),
            Self::AndNot(a, b) => registers.get(a) & !registers.get(b),
            Self::Or(a, b) => registers.get(a) | registers.get(b),
            Self::Xor(a, b) => registers.get(a) ^ registers.get(b),
            Self::Choose { chooser, if_clear, if_set, negates_if_set: false } => {
                registers.get(chooser) & registers.get(if_set) | !registers.get(chooser) & registers.get(if_clear)
            }
            Self::Choose { chooser, if_clear, if_set, negates_if_set: true } => {
                registers.get(chooser) & !registers.get(if_set) | !registers.get(chooser) & registers.get(if_clear)
            }
        }
    }
}
