//! Chooses the length of each step, and keeps the memo of the present rule.

use std::time::Duration;

use anyhow::Result;

use super::memo::Memo;
use crate::engine::contract::Sharing;
use crate::life::{Quadtree, Rule};
use crate::support::{Watch, within, working_cores};

/// One long step is the quickest way to a far generation, but shows no progress and leaves nothing if it is
/// interrupted. So it is tried for this long, and then a shorter one, which finds that work in the memo.
const TRIAL_TIME: Duration = Duration::from_millis(250);
/// More threads mostly repeat each other's work.
const MAX_THREADS: usize = 8;

pub(super) struct Stepper {
    memo: Option<Memo>,
    most_bytes: usize,
    sharing: Sharing,
    /// Steps up to 2 to this power are finished however long they take.
    trusted_exponent: u8,
}

impl Stepper {
    pub fn new(most_bytes: usize) -> Self {
        Self { memo: None, most_bytes, sharing: Sharing::Alone, trusted_exponent: 0 }
    }

    /// Drops the memo if its share of the memory changes. A hidden world needs none.
    pub fn share(&mut self, sharing: Sharing) {
        if std::mem::replace(&mut self.sharing, sharing) != sharing || sharing == Sharing::Hidden {
            self.memo = None;
        }
    }

    pub fn memo(&self) -> Option<&Memo> {
        self.memo.as_ref()
    }

    /// Takes the shortest of the powers of two that add up to `limit`, or a part of that. What is left of a power
    /// after a part is then made in steps that double. Returns the new world, and the generations.
    pub fn step(&mut self, world: &Quadtree, rule: Rule, limit: u64, watch: Watch) -> Result<(Quadtree, u64)> {
        let mut exponent = limit.trailing_zeros() as u8;
        loop {
            let stepped = if exponent > self.trusted_exponent {
                within(TRIAL_TIME, watch, |watch| self.step_by(world, rule, exponent, watch))?
            } else {
                Some(self.step_by(world, rule, exponent, watch)?)
            };
            if let Some(stepped) = stepped {
                self.trusted_exponent = exponent + 1;
                return Ok((stepped, 1 << exponent));
            }
            exponent = (exponent - exponent.div_ceil(4)).max(self.trusted_exponent);
        }
    }

    /// Starts again from short steps, since a changed world may be far slower than it was.
    pub fn shorten_steps(&mut self) {
        self.trusted_exponent = 0;
    }

    pub fn step_by(&mut self, world: &Quadtree, rule: Rule, exponent: u8, watch: Watch) -> Result<Quadtree> {
        watch(0.0)?;
        self.memo.take_if(|memo| memo.rule() != rule);
        let bytes = if self.sharing == Sharing::Alone { self.most_bytes } else { self.most_bytes / 2 };
        let memo = self.memo.take().map_or_else(|| Memo::new(rule, bytes), Ok)?;
        self.memo.insert(memo).step(world, exponent, working_cores().min(MAX_THREADS), watch)
    }
}
