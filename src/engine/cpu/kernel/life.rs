//! B3/S23 in machine code, in which two rows share the sum of the pair.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::word::{Bits, add};

/// The most generations that squares take abreast. Cells this near an edge may come out wrong.
pub(crate) const MARGIN: usize = 8;

/// Words of cells that lie one below the other.
pub(super) trait Strip<W> {
    fn get(&self, n: usize) -> W;
    /// The ones and the twos of the sum of each cell and the two beside it.
    fn sum(&self, n: usize) -> [W; 2];
    fn set(&mut self, n: usize, word: W);
}

/// Steps an even number of words. It reads one more at either end, and reads no word after it has written that.
#[inline(always)]
pub(super) fn step_strip<S: Simd, W: Bits>(strip: &mut impl Strip<W>, words: Range<usize>) {
    let mut above = strip.sum(words.start - 1);
    let mut upper = strip.sum(words.start);
    for pair in 0..words.len() / 2 {
        let n = words.start + 2 * pair;
        let lower = strip.sum(n + 1);
        strip.set(n, lives::<S, W>(upper, lower, above, strip.get(n)));
        let below = strip.sum(n + 2);
        strip.set(n + 1, lives::<S, W>(upper, lower, below, strip.get(n + 1)));
        above = lower;
        upper = below;
    }
}

/// Steps several squares of 64 by 64 at once, each in a lane of its own.
pub(crate) struct SquareBatch<S: Simd>([S::u64s; 64]);

impl<S: Simd> Strip<S::u64s> for SquareBatch<S> {
    #[inline(always)]
    fn get(&self, n: usize) -> S::u64s {
        self.0[n]
    }

    #[inline(always)]
    fn sum(&self, n: usize) -> [S::u64s; 2] {
        add(self.0[n] + self.0[n], self.0[n] >> 1, self.0[n])
    }

    #[inline(always)]
    fn set(&mut self, n: usize, word: S::u64s) {
        self.0[n] = word;
    }
}

impl<S: Simd> SquareBatch<S> {
    pub const SQUARES: usize = S::u64s::LEN;

    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self([S::u64s::splat(simd, 0); 64])
    }

    /// Takes the first squares at most `MARGIN` generations on. It works out only the rows that will be right, and
    /// writes back those that are that far from the top and the bottom.
    #[inline(always)]
    pub fn advance(&mut self, simd: S, squares: &mut [[u64; 64]], generations: u64) {
        let lanes = Self::SQUARES;
        let mut block = [S::u64s::splat(simd, 0); 8];
        let squares = &mut squares[..lanes];
        for top in 0..64 / lanes {
            for lane in 0..lanes {
                block[lane] = S::u64s::from_slice(simd, &squares[lane][top * lanes..][..lanes]);
            }
            self.0[top * lanes..][..lanes].copy_from_slice(&transposed::<S>(block)[..lanes]);
        }
        for first in 1..MARGIN + 1 {
            if first + generations as usize > MARGIN {
                step_strip::<S, _>(self, first..64 - first);
            }
        }
        for top in MARGIN / lanes..(64 - MARGIN) / lanes {
            block[..lanes].copy_from_slice(&self.0[top * lanes..][..lanes]);
            for (square, vector) in squares.iter_mut().zip(transposed::<S>(block)) {
                vector.store_slice(&mut square[top * lanes..][..lanes]);
            }
        }
    }
}

/// Transposes as many vectors as one has lanes, by perfect shuffles.
#[inline(always)]
fn transposed<S: Simd>(mut vectors: [S::u64s; 8]) -> [S::u64s; 8] {
    let half = S::u64s::LEN / 2;
    for _ in 0..S::u64s::LEN.ilog2() {
        let before = vectors;
        for n in 0..half {
            (vectors[2 * n], vectors[2 * n + 1]) = before[n].interleave(before[n + half]);
        }
    }
    vectors
}

/// The cells that live next under B3/S23, from the sums of three rows. Their own row is `b` or `c`.
#[inline(always)]
pub(super) fn lives<S: Simd, W: Bits>(b: [W; 2], c: [W; 2], outer: [W; 2], alive: W) -> W {
    // Only AVX-512 has vectors this wide, and only it has gates of three inputs.
    if S::u8s::LEN == 64 { by_three_input_gates(b, c, outer, alive) } else { by_two_input_gates(b, c, outer, alive) }
}

/// The circuit of `shaders/step/life.wgsl`, which explains it.
#[inline(always)]
fn by_three_input_gates<T: Bits>(b: [T; 2], c: [T; 2], outer: [T; 2], alive: T) -> T {
    let even = !(b[0] ^ c[0]);
    let carry = b[0] & c[0];
    let odd_twos = b[1] ^ carry ^ c[1];
    let uniform_twos = (!b[1] ^ carry) & (!odd_twos ^ b[1]);
    let dead_or_odd_twos = !alive | (outer[1] ^ odd_twos);
    let twos_test = outer[1] ^ (uniform_twos | (!outer[1] & !odd_twos));
    let ones_test = (alive & outer[0]) | (!even ^ outer[0]);
    (twos_test ^ dead_or_odd_twos) & (ones_test ^ twos_test)
}

/// The circuit of `shaders/step/life_two_input.wgsl`, with no gate that only negates.
#[inline(always)]
fn by_two_input_gates<T: Bits>(b: [T; 2], c: [T; 2], outer: [T; 2], alive: T) -> T {
    let differ = outer[0] ^ b[0];
    let one_or_two_ones = differ | (b[0] ^ c[0]);
    let odd_twos = b[1] ^ c[1];
    let is_odd_or_alive = (differ ^ c[0]) | alive;
    let has_wrong_remainder = odd_twos ^ one_or_two_ones ^ outer[1];
    let is_few_enough = ((odd_twos ^ b[0]) | one_or_two_ones) ^ (b[1] & c[1]);
    is_odd_or_alive & is_few_enough & !has_wrong_remainder
}
