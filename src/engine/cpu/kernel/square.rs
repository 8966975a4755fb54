//! The kernel on a square of 64 by 64 cells, which is what tiles are stepped in.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use lru::LruCache;
use parking_lot::Mutex;

use super::life::SquareBatch;
use super::logic::KernelLogic;
use super::program::Scratch;
use super::rows::Rows;
use super::word::Vectors;
use crate::life::{Generation, Phase, Rule};

pub(crate) const SQUARE_SIDE: usize = 64;
const MAX_REMEMBERED: NonZero<usize> = NonZero::new(32).unwrap();

/// One bit of each cell, row by row. Bit x is the cell in column x.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Square(pub [u64; SQUARE_SIDE]);

impl Square {
    pub const EMPTY: Self = Self([0; SQUARE_SIDE]);
}

/// A rule, made ready to step squares. Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct CpuKernel {
    logic: Arc<KernelLogic>,
    pub instructions: Level,
}

impl CpuKernel {
    /// `None` for a wide rule or a large table.
    pub fn of(rule: Rule) -> Option<Self> {
        Self::placed(rule, Phase::EVEN)
    }

    /// The kernel for squares whose first cell has this phase at generation 0.
    pub fn placed(rule: Rule, corner: Phase) -> Option<Self> {
        type Known = LruCache<(Rule, Phase), Option<Arc<KernelLogic>>>;
        // A circuit takes milliseconds to make, and a small world less than a microsecond.
        static LATEST: LazyLock<Mutex<Known>> = LazyLock::new(|| Mutex::new(LruCache::new(MAX_REMEMBERED)));
        let wanted = (rule, rule.relevant_part(corner));
        let known = LATEST.lock().get(&wanted).cloned();
        // It is made with nothing locked, so that the threads of other worlds go on.
        let logic = known.unwrap_or_else(|| {
            let logic = KernelLogic::of(rule, corner).map(Arc::new);
            LATEST.lock().put(wanted, logic.clone());
            logic
        });
        logic.map(|logic| Self { logic, instructions: Level::new() })
    }

    pub fn logic(&self) -> &KernelLogic {
        &self.logic
    }

    /// Steps the bits of the cells' states, lowest first. All beyond the square is taken to be dead.
    pub fn advance(&self, planes: &mut [Square], generations: Range<Generation>, scratch: &mut Scratch) {
        dispatch!(self.instructions, simd => self.advance_with(simd, planes, generations, scratch));
    }

    /// A faster way for many squares, if the rule has one.
    #[inline(always)]
    pub fn batched<S: Simd>(&self, simd: S) -> Option<SquareBatch<S>> {
        if matches!(*self.logic, KernelLogic::Life) { Some(SquareBatch::new(simd)) } else { None }
    }

    /// As [`Self::advance`], for a caller that has chosen the instructions.
    #[inline(always)]
    pub fn advance_with<S: Simd>(
        &self,
        simd: S,
        planes: &mut [Square],
        generations: Range<Generation>,
        scratch: &mut Scratch,
    ) {
        if let [square] = planes {
            let mut rows = [load(simd, square)];
            self.logic.advance(simd, &mut rows, generations, scratch);
            return store(rows[0], square);
        }
        let mut rows = [Vectors([u64x8::splat(simd, 0); 8]); 8];
        for (rows, square) in rows.iter_mut().zip(&*planes) {
            *rows = load(simd, square);
        }
        self.logic.advance(simd, &mut rows[..planes.len()], generations, scratch);
        for (&rows, square) in rows.iter().zip(planes) {
            store(rows, square);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, square: &Square) -> Rows<u64x8<S>, 8> {
    let mut vectors = [u64x8::splat(simd, 0); 8];
    for (vector, rows) in vectors.iter_mut().zip(square.0.as_chunks().0) {
        *vector = u64x8::load_array_ref(simd, rows);
    }
    Vectors(transposed(vectors))
}

#[inline(always)]
fn store<S: Simd>(rows: Rows<u64x8<S>, 8>, square: &mut Square) {
    for (vector, rows) in transposed(rows.0).into_iter().zip(square.0.as_chunks_mut().0) {
        vector.store_array(rows);
    }
}

/// Lane l of vector n becomes lane n of vector l. Three perfect shuffles do that.
#[inline(always)]
fn transposed<S: Simd>(vectors: [u64x8<S>; 8]) -> [u64x8<S>; 8] {
    shuffled(shuffled(shuffled(vectors)))
}

#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [u64x8<S>; 8]) -> [u64x8<S>; 8] {
    let pairs = [a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h)];
    [pairs[0].0, pairs[0].1, pairs[1].0, pairs[1].1, pairs[2].0, pairs[2].1, pairs[3].0, pairs[3].1]
}
