//! The smallest squares of the memo, which are stepped by the rule itself.

use std::ops::Range;

use super::entry::{Leaf, Leaves, Quad};
use super::leaf_stepper::middle_after;
use super::table::{Full, Id};
use crate::engine::cpu::{CpuKernel, Scratch};
use crate::life::{LEAF_LEVEL, Phase, Rule};

pub(super) enum Base {
    /// With two states, they are leaves of 16 by 16 cells, which have a table of their own.
    Bits(CpuKernel),
    /// With more states, they are 2 by 2, and a square's id is its four states.
    States(Rule),
}

impl Base {
    pub fn new(rule: Rule) -> Self {
        let kernel = if rule.states() == 2 { CpuKernel::of(rule) } else { None };
        kernel.map_or(Self::States(rule.stepping_from(0)), Self::Bits)
    }

    pub fn level(&self) -> u8 {
        if matches!(self, Self::Bits(_)) { LEAF_LEVEL } else { 1 }
    }
}

/// Finds and steps those squares for one thread.
pub(super) struct BaseStepper<'a> {
    base: &'a Base,
    pub leaves: Leaves<'a>,
    spare: Range<Id>,
    scratch: Scratch,
}

impl<'a> BaseStepper<'a> {
    pub fn new(base: &'a Base, leaves: Leaves<'a>) -> Self {
        Self { base, leaves, spare: 0..0, scratch: Scratch::default() }
    }

    pub fn intern(&mut self, leaf: Leaf) -> Result<Id, Full> {
        if leaf == [0; 4] {
            Ok(0)
        } else {
            self.leaves.intern(leaf, self.leaves.hash_and_prefetch(leaf), &mut self.spare)
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, quad: Quad) {
        for id in quad {
            self.leaves.prefetch(id);
        }
    }

    /// The middle of each four squares, after as many generations as their size allows, or fewer. They are taken
    /// together so that the wait for one's place in the table is spent on stepping the next.
    pub fn middles(&mut self, quads: &[Quad], generations: u32, middles: &mut [Id]) -> Result<(), Full> {
        let kernel = match self.base {
            Base::Bits(kernel) => kernel,
            Base::States(rule) => {
                for (middle, &quad) in middles.iter_mut().zip(quads) {
                    *middle = middle_states(*rule, quad, generations);
                }
                return Ok(());
            }
        };
        let mut stepped = [([0; 4], 0); 9];
        for (stepped, quad) in stepped.iter_mut().zip(quads) {
            let leaf = middle_after(
                kernel,
                &std::array::from_fn(|at| self.leaves.get(quad[at])),
                generations,
                &mut self.scratch,
            );
            *stepped = (leaf, self.leaves.hash_and_prefetch(leaf));
        }
        for &(_, hash) in &stepped[..quads.len()] {
            self.leaves.prefetch_likely(hash);
        }
        for (middle, &(leaf, hash)) in middles.iter_mut().zip(&stepped[..quads.len()]) {
            *middle = if leaf == [0; 4] { 0 } else { self.leaves.intern(leaf, hash, &mut self.spare)? };
        }
        Ok(())
    }
}

impl Drop for BaseStepper<'_> {
    fn drop(&mut self) {
        self.leaves.release(&self.spare);
    }
}

fn middle_states(rule: Rule, quad: Quad, generations: u32) -> Id {
    let state = |x: usize, y: usize| quad[y / 2 * 2 + x / 2].to_le_bytes()[y % 2 * 2 + x % 2];
    Id::from_le_bytes(std::array::from_fn(|at| {
        let square: [u8; 9] = std::array::from_fn(|cell| state(at % 2 + cell % 3, at / 2 + cell / 3));
        if generations == 0 { square[4] } else { rule.next_state(square, Phase::EVEN) }
    }))
}
