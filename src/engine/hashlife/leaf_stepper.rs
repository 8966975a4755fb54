//! Steps four leaves, 32 by 32 cells of two states, with the CPU engine's kernel.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16, u32x8, u64x4};

use super::entry::Leaf;
use crate::engine::cpu::{CpuKernel, Scratch, Vectors};

/// The middle of four leaves, after up to 8 generations.
pub(super) fn middle_after(kernel: &CpuKernel, leaves: &[Leaf; 4], generations: u32, scratch: &mut Scratch) -> Leaf {
    dispatch!(kernel.instructions, simd => step(simd, kernel, leaves, generations, scratch))
}

#[inline(always)]
fn step<S: Simd>(simd: S, kernel: &CpuKernel, leaves: &[Leaf; 4], generations: u32, scratch: &mut Scratch) -> Leaf {
    // A leaf keeps its rows in the order that the kernel wants.
    let mut rows = [Vectors([u32x8::splat(simd, 0); 4])];
    for (n, row) in rows[0].0.iter_mut().enumerate() {
        let west: u16x16<S> = u64x4::load_array(simd, [leaves[0][n], leaves[2][n], 0, 0]).bitcast();
        let east: u16x16<S> = u64x4::load_array(simd, [leaves[1][n], leaves[3][n], 0, 0]).bitcast();
        *row = west.zip_low(east).bitcast();
    }
    kernel.logic().advance(simd, &mut rows, 0..generations.into(), scratch);
    let mut middle = [0; 4];
    for (middle, row) in middle.iter_mut().zip(rows[0].0) {
        let columns: u16x16<S> = (row >> 8).bitcast();
        let words: u64x4<S> = columns.unzip_low(columns).bitcast();
        *middle = words[0] >> 32 | words[1] << 32;
    }
    middle
}
