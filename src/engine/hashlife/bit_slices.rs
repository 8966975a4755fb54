//! Steps 32 by 32 cells of two states in vector registers, one bit a cell.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16, u32x8, u64x4};

use super::entry::Leaf;
use crate::life::{Circuit, Counts, Transitions, Wire, count_circuit, square_circuit};

/// Lane l of vector n is row 4l + n, so most rows have their neighbours in the same lane of other vectors.
type Rows<S> = [u32x8<S>; 4];

/// Each value of a circuit.
pub(super) type Scratch = Vec<[[u32; 8]; 4]>;

enum Logic {
    Life,
    /// Over the four bits of the sum of a cell's square, and then the cell.
    Sums(Circuit),
    /// Over the nine cells, from the south-east.
    Cells(Circuit),
}

pub(super) struct BitSlices {
    logic: Logic,
    instructions: Level,
}

impl BitSlices {
    /// The transitions have no B0.
    pub fn new(transitions: Transitions) -> Self {
        let logic = match transitions.counts() {
            Some(Counts::LIFE) => Logic::Life,
            Some(counts) => Logic::Sums(count_circuit(counts)),
            None => Logic::Cells(square_circuit(transitions)),
        };
        Self { logic, instructions: Level::new() }
    }

    /// The middle of four leaves, after up to 8 generations.
    pub fn step(&self, leaves: &[Leaf; 4], generations: u32, scratch: &mut Scratch) -> Leaf {
        dispatch!(self.instructions, simd => step(simd, &self.logic, leaves, generations, scratch))
    }
}

// Closures are avoided below: one that is not inlined is compiled without the vector instructions.

#[inline(always)]
fn step<S: Simd>(simd: S, logic: &Logic, leaves: &[Leaf; 4], generations: u32, scratch: &mut Scratch) -> Leaf {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (n, row) in rows.iter_mut().enumerate() {
        let west: u16x16<S> = u64x4::load_array(simd, [leaves[0][n], leaves[2][n], 0, 0]).bitcast();
        let east: u16x16<S> = u64x4::load_array(simd, [leaves[1][n], leaves[3][n], 0, 0]).bitcast();
        *row = west.zip_low(east).bitcast();
    }
    match logic {
        Logic::Life => {
            for _ in 0..generations {
                rows = life(rows);
            }
        }
        Logic::Sums(circuit) => {
            for _ in 0..generations {
                rows = evaluate(simd, circuit, &sum_and_cell(rows), scratch);
            }
        }
        Logic::Cells(circuit) => {
            for _ in 0..generations {
                rows = evaluate(simd, circuit, &nine_cells(rows), scratch);
            }
        }
    }
    let mut middle = [0; 4];
    for n in 0..4 {
        let columns: u16x16<S> = (rows[n] >> 8).bitcast();
        let words: u64x4<S> = columns.unzip_low(columns).bitcast();
        middle[n] = words[0] >> 32 | words[1] << 32;
    }
    middle
}

#[inline(always)]
fn evaluate<S: Simd>(simd: S, circuit: &Circuit, inputs: &[Rows<S>], values: &mut Scratch) -> Rows<S> {
    values.resize(1 + inputs.len() + circuit.gates.len(), [[0; 8]; 4]);
    for (value, input) in values[1..].iter_mut().zip(inputs) {
        for n in 0..4 {
            value[n] = input[n].to_array();
        }
    }
    for (gate, at) in circuit.gates.iter().zip(1 + inputs.len()..) {
        let chooser = load(simd, values, Wire { is_negated: false, ..gate.chooser });
        let (if_clear, if_set) = (load(simd, values, gate.if_clear), load(simd, values, gate.if_set));
        for n in 0..4 {
            values[at][n] = (chooser[n] & if_set[n] | !chooser[n] & if_clear[n]).to_array();
        }
    }
    load(simd, values, circuit.outputs[0])
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &Scratch, wire: Wire) -> Rows<S> {
    let mut rows = [u32x8::splat(simd, u32::from(wire.is_negated).wrapping_neg()); 4];
    for (row, value) in rows.iter_mut().zip(&values[wire.value]) {
        *row ^= u32x8::load_array_ref(simd, value);
    }
    rows
}

/// For each row, the one above it.
#[inline(always)]
fn above<S: Simd>([a, b, c, d]: Rows<S>) -> Rows<S> {
    [d.rotate_elements_right::<1>(), a, b, c]
}

#[inline(always)]
fn below<S: Simd>([a, b, c, d]: Rows<S>) -> Rows<S> {
    [b, c, d, a.rotate_elements_left::<1>()]
}

/// The ones and the twos of a sum of three bits.
#[inline(always)]
fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>, c: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// The sum of each cell with those to its left and right.
#[inline(always)]
fn row_sums<S: Simd>(rows: Rows<S>) -> (Rows<S>, Rows<S>) {
    let (mut ones, mut twos) = (rows, rows);
    for n in 0..4 {
        (ones[n], twos[n]) = add(rows[n] + rows[n], rows[n] >> 1, rows[n]);
    }
    (ones, twos)
}

/// The circuit of `shaders/step/life_two_input.wgsl`, which explains it: two rows share the sum of the pair.
#[inline(always)]
fn life<S: Simd>(rows: Rows<S>) -> Rows<S> {
    let ((ones, twos), mut next) = (row_sums(rows), rows);
    let outer = [(above(ones), above(twos)), (below(ones), below(twos))];
    for n in 0..4 {
        let (upper, lower) = (n & 2, n | 1);
        let (carry, differ) = (ones[upper] & ones[lower], twos[upper] ^ twos[lower]);
        let (odd_twos, mixed) = (differ ^ carry, differ | (twos[upper] ^ carry));
        let (outer_ones, outer_twos) = (outer[n % 2].0[n], outer[n % 2].1[n]);
        let one_or_four_twos = (mixed & odd_twos) ^ (outer_twos & !(mixed & !odd_twos));
        let alive_with_even_twos = rows[n] & !(outer_twos ^ odd_twos);
        let ones_test = (rows[n] & outer_ones) | (ones[upper] ^ ones[lower] ^ outer_ones);
        next[n] = (one_or_four_twos ^ alive_with_even_twos) & !(ones_test ^ one_or_four_twos);
    }
    next
}

#[inline(always)]
fn sum_and_cell<S: Simd>(rows: Rows<S>) -> [Rows<S>; 5] {
    let ((ones, twos), mut bits) = (row_sums(rows), [rows; 5]);
    for n in 0..4 {
        let (one, carry) = add(above(ones)[n], ones[n], below(ones)[n]);
        let (two, four) = add(above(twos)[n], twos[n], below(twos)[n]);
        for (bit, value) in bits.iter_mut().zip([one, two ^ carry, four ^ (two & carry), four & two & carry]) {
            bit[n] = value;
        }
    }
    bits
}

#[inline(always)]
fn nine_cells<S: Simd>(rows: Rows<S>) -> [Rows<S>; 9] {
    let mut cells = [rows; 9];
    for (three, row) in cells.chunks_mut(3).zip([below(rows), rows, above(rows)]) {
        for n in 0..4 {
            (three[0][n], three[1][n], three[2][n]) = (row[n] >> 1, row[n], row[n] << 1);
        }
    }
    cells
}
