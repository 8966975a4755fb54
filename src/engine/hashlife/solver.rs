//! HashLife's recursion, on one thread.
//!
//! All the threads start from the same node. Each marks the node that it is working on, and leaves a
//! marked node until it has done that node's siblings; then it goes in and helps. So no thread ever waits,
//! and there are no queues.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::base::{Base, BaseStepper};
use super::entry::{IS_DONE, IS_TAKEN, Leaves, MemoKey, Nodes, Quad};
use super::table::{Full, Id};

/// How many nodes are worked out between two looks at whether to go on.
const POLLING_INTERVAL: u32 = 128;
/// Nodes that are fewer levels above the base are too quick to be worth marking.
const MARKED_LEVELS: u8 = 3;

/// A table is full, or the work was called off.
pub(super) struct Stopped;

impl From<Full> for Stopped {
    fn from(_: Full) -> Self {
        Self
    }
}

pub(super) struct Solver<'a> {
    pub nodes: Nodes<'a>,
    pub base: BaseStepper<'a>,
    pub base_level: u8,
    spare: Range<Id>,
    goes_on: &'a mut dyn FnMut() -> bool,
    until_polling: u32,
    /// After a stop, the nodes that it was in the middle of. With those and their results kept, the next
    /// attempt is soon where this one was.
    pub unfinished: Vec<Id>,
}

impl<'a> Solver<'a> {
    pub fn new(base: &'a Base, nodes: Nodes<'a>, leaves: Leaves<'a>, goes_on: &'a mut dyn FnMut() -> bool) -> Self {
        let base_level = base.level();
        let base = BaseStepper::new(base, leaves);
        Self { nodes, base, base_level, spare: 0..0, goes_on, until_polling: POLLING_INTERVAL, unfinished: Vec::new() }
    }

    /// The middle half of a node, after its step.
    pub fn answer(&mut self, node: Id) -> Result<Id, Stopped> {
        let MemoKey { level, exponent, .. } = self.key_of(node);
        Ok(self.answers([node], level, exponent)?[0])
    }

    #[inline(always)]
    pub fn poll(&mut self) -> Result<(), Stopped> {
        self.until_polling -= 1;
        if self.until_polling == 0 {
            self.until_polling = POLLING_INTERVAL;
            return if (self.goes_on)() { Ok(()) } else { Err(Stopped) };
        }
        Ok(())
    }

    /// Looks several nodes up together, so that their waits for memory overlap.
    #[inline(always)]
    pub fn intern<const N: usize>(&mut self, quads: [Quad; N], level: u8, exponent: u8) -> Result<[Id; N], Full> {
        let key = |at: usize| MemoKey { quarters: quads[at], level, exponent };
        let mut hashes = [0; N];
        let mut ids = [0; N];
        for (at, hash) in hashes.iter_mut().enumerate() {
            *hash = self.nodes.hash_and_prefetch(key(at).words());
        }
        if N > 1 {
            for hash in hashes {
                self.nodes.prefetch_likely(hash);
            }
        }
        for at in (0..N).filter(|&at| !key(at).is_empty()) {
            ids[at] = self.nodes.intern(key(at).words(), hashes[at], &mut self.spare)?;
        }
        Ok(ids)
    }

    #[inline(always)]
    fn key_of(&self, node: Id) -> MemoKey {
        MemoKey::of(self.nodes.get(node))
    }

    #[inline(always)]
    fn answers<const N: usize>(&mut self, nodes: [Id; N], level: u8, exponent: u8) -> Result<[Id; N], Stopped> {
        let mut answers = [0; N];
        let mut missing = 0u32;
        for at in 0..N {
            let known = self.nodes.last_word(nodes[at]).load(Acquire);
            answers[at] = known as Id;
            missing |= u32::from(known & IS_DONE == 0 && nodes[at] != 0) << at;
        }
        if missing != 0 {
            let found = if level == self.base_level + 1 {
                self.step_bases(&nodes, missing, exponent, &mut answers)
            } else {
                self.find(&nodes, missing, level, &mut answers)
            };
            found.inspect_err(|_| self.unfinished.extend(nodes))?;
        }
        Ok(answers)
    }

    fn step_bases(&mut self, nodes: &[Id], missing: u32, exponent: u8, answers: &mut [Id]) -> Result<(), Stopped> {
        let mut quads = [[0; 4]; 9];
        let mut middles = [0; 9];
        for (quad, at) in quads.iter_mut().zip(bits(missing)) {
            *quad = self.key_of(nodes[at]).quarters;
            self.base.prefetch(*quad);
        }
        self.base.middles(&quads[..missing.count_ones() as usize], 1 << exponent, &mut middles)?;
        for (middle, at) in middles.into_iter().zip(bits(missing)) {
            answers[at] = self.record(nodes[at], middle);
        }
        Ok(())
    }

    fn find(&mut self, nodes: &[Id], mut missing: u32, level: u8, answers: &mut [Id]) -> Result<(), Stopped> {
        for at in bits(missing) {
            for quarter in self.key_of(nodes[at]).quarters {
                self.nodes.prefetch(quarter);
            }
        }
        for helps in [false, true] {
            for at in bits(missing) {
                let word = self.nodes.last_word(nodes[at]);
                let known = word.load(Acquire);
                answers[at] = if known & IS_DONE != 0 {
                    known as Id
                } else if known & IS_TAKEN != 0 && !helps {
                    continue;
                } else {
                    if level >= self.base_level + MARKED_LEVELS {
                        word.fetch_or(IS_TAKEN, Relaxed);
                    }
                    let answer = self.work_out(nodes[at]).inspect_err(|_| _ = word.fetch_and(!IS_TAKEN, Relaxed))?;
                    self.record(nodes[at], answer)
                };
                missing &= !(1 << at);
            }
        }
        Ok(())
    }

    /// Threads that find the same answer write the same word.
    #[inline(always)]
    fn record(&self, node: Id, answer: Id) -> Id {
        self.nodes.last_word(node).store(self.key_of(node).words()[2] | IS_DONE | u64::from(answer), Release);
        answer
    }

    fn work_out(&mut self, node: Id) -> Result<Id, Stopped> {
        self.poll()?;
        let MemoKey { quarters, level, exponent } = self.key_of(node);
        let [nw, ne, sw, se] = [0, 1, 2, 3].map(|at| self.key_of(quarters[at]).quarters);
        // The squares that lie across the seams between the quarters.
        let north = [nw[1], ne[0], nw[3], ne[2]];
        let west = [nw[2], nw[3], sw[0], sw[1]];
        let east = [ne[2], ne[3], se[0], se[1]];
        let south = [sw[1], se[0], sw[3], se[2]];
        let middle = [nw[3], ne[2], sw[1], se[0]];

        // The longest step is made in two halves. A shorter one is all in the second.
        let mut first_half = [0; 9];
        let [a, b, c, d, e, f, g, h, i] = if exponent == level - 2 {
            let [north, west, middle, east, south] =
                self.intern([north, west, middle, east, south], level - 1, level - 3)?;
            first_half = [quarters[0], north, quarters[1], west, middle, east, quarters[2], south, quarters[3]];
            self.answers(first_half, level - 1, level - 3)?
        } else {
            self.middles([nw, north, ne, west, middle, east, sw, south, se], level - 2)?
        };
        let second_half = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        self.finish(second_half, level - 1, exponent.min(level - 3)).inspect_err(|_| self.unfinished.extend(first_half))
    }

    #[inline(always)]
    fn finish(&mut self, quads: [Quad; 4], level: u8, exponent: u8) -> Result<Id, Stopped> {
        let nodes = self.intern(quads, level, exponent)?;
        let quarters = self.answers(nodes, level, exponent)?;
        Ok(self.intern([quarters], level, level - 2).inspect_err(|_| self.unfinished.extend(nodes))?[0])
    }

    /// The middle of each four squares of a level, with no step.
    fn middles(&mut self, quads: [Quad; 9], level: u8) -> Result<[Id; 9], Full> {
        if level > self.base_level {
            let inner = quads.map(|quad| [0, 1, 2, 3].map(|at| self.key_of(quad[at]).quarters[3 - at]));
            return self.intern(inner, level, level - 2);
        }
        let mut middles = [0; 9];
        self.base.middles(&quads, 0, &mut middles).map(|()| middles)
    }
}

impl Drop for Solver<'_> {
    fn drop(&mut self) {
        self.nodes.release(&self.spare);
    }
}

/// The places of the bits that are set. This loop is too hot for the 128 bits of [`set_bits`](crate::life::set_bits).
#[inline(always)]
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
