//! Notices that a world has died or become periodic.
//!
//! Among any p + 1 samples of a cycle of period p, two are in the same phase, however the samples
//! are spaced. The distance between them is a multiple of the period, whose divisors are then tried.

use std::collections::{HashMap, VecDeque};
use std::fmt;

use anyhow::Result;

use crate::engine::{Count, Inspect};
use crate::life::{Generation, Point};
use crate::support::{Watch, grouped};
use crate::world::{Command, Moment, World};

/// Every period up to this is found in time; longer ones only by luck.
pub(crate) const LONGEST_PERIOD: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Died,
    Periodic(u64),
}

impl Fate {
    pub fn period(self) -> u64 {
        if let Self::Periodic(period) = self { period } else { 1 }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Died => f.write_str("died out"),
            Self::Periodic(1) => f.write_str("still"),
            Self::Periodic(period) => write!(f, "period {}", grouped(period)),
        }
    }
}

/// Equal for equal states of the cells, and otherwise all but certainly not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fingerprint {
    hash: u64,
    population: u128,
    corner: (i64, i64),
    /// Which generation of the rule's period in time it is.
    phase: u64,
}

/// The generations at which a state that has been seen twice may first return, last first.
struct Probe {
    from: Generation,
    fingerprint: Fingerprint,
    candidates: Vec<Generation>,
}

#[derive(Default)]
pub(crate) struct Settling {
    last: Option<Moment>,
    seen: HashMap<Fingerprint, Generation>,
    oldest_first: VecDeque<Fingerprint>,
    probe: Option<Probe>,
    fate: Option<Fate>,
}

impl Settling {
    pub fn fate(&self) -> Option<Fate> {
        self.fate
    }

    /// A generation at which the next sample must be taken.
    pub fn due(&self) -> Option<Generation> {
        self.probe.as_ref()?.candidates.last().copied()
    }

    /// The world has been taken back to the onset of its fate, which therefore still holds.
    pub fn rewind(&mut self, world: &World) {
        self.last = Some(world.history().moment());
    }

    /// Starts afresh if the world has been edited or taken back since the last sample.
    pub fn forget_if_outdated(&mut self, present: Moment) {
        if self.last.is_some_and(|last| last.change != present.change || last.generation > present.generation) {
            *self = Self::default();
        }
    }

    /// Takes a sample.
    pub fn observe(&mut self, world: &mut World, watch: Watch) -> Result<Count> {
        let (count, fingerprint) = fingerprint(world.cells(), watch)?;
        let moment = world.history().moment();
        let now = count.generation;
        let rule = world.info().rule;
        self.forget_if_outdated(moment);
        if self.last.replace(moment) == Some(moment) || self.fate.is_some() {
            return Ok(count);
        }
        self.probe.take_if(|probe| probe.candidates.last().is_none_or(|&due| due < now));

        if count.population == 0 && !rule.fills_empty_space() {
            self.fate = Some(Fate::Died);
        } else if let Some(probe) = &mut self.probe {
            if probe.candidates.pop_if(|due| *due == now).is_some() && fingerprint == probe.fingerprint {
                self.fate = Some(Fate::Periodic(now - probe.from));
            }
        } else if let Some(earlier) = self.seen.insert(fingerprint, now) {
            let candidates =
                divisors(now - earlier).into_iter().rev().map(|period| now.saturating_add(period)).collect();
            self.probe = Some(Probe { from: now, fingerprint, candidates });
        } else {
            self.oldest_first.push_back(fingerprint);
            if self.oldest_first.len() > LONGEST_PERIOD {
                self.oldest_first.pop_front().and_then(|oldest| self.seen.remove(&oldest));
            }
        }
        if self.fate.is_some() {
            self.probe = None;
        }
        Ok(count)
    }
}

/// Takes a world that has met its fate back to the first generation of it.
pub(crate) fn seek_onset(world: &mut World, fate: Fate, watch: Watch) -> Result<()> {
    let Moment { change, generation: mut settled } = world.history().moment();
    // Every generation below this is known to be unsettled, or to be before the last edit.
    let mut lowest = world.history().moment_of(change).generation;
    let mut reach = 64u64;
    world.excursion(watch, |excursion| {
        while lowest < settled {
            // The onset is usually near, where keyframes are dense, so search backward from the present.
            let trial = settled.saturating_sub(reach).max(lowest.midpoint(settled));
            let mut state = |generation| -> Result<Fingerprint> {
                let cells = excursion.visit(Moment { change, generation }, watch)?;
                let (_, mut state) = fingerprint(cells, watch)?;
                // A plane may be on another engine by the second visit, and each has a hash of its own.
                if cells.info().grid.is_open() {
                    state.hash = cells.tree(None, watch)?.hash();
                }
                Ok(state)
            };
            if state(trial)? == state(trial + fate.period())? {
                settled = trial;
                reach = reach.saturating_mul(2);
            } else {
                lowest = trial + 1;
            }
        }
        Ok(())
    })?;
    world.apply(Command::Seek(settled), watch)
}

fn fingerprint(cells: &mut dyn Inspect, watch: Watch) -> Result<(Count, Fingerprint)> {
    let count = cells.count(None, watch)?;
    let Point { x, y } = count.bounds.map(|bounds| bounds.corner()).unwrap_or_default();
    let rule = cells.info().rule;
    let phase = if count.population > 0 || rule.fills_empty_space() {
        count.generation % u64::from(rule.time_period())
    } else {
        0
    };
    Ok((count, Fingerprint { hash: count.hash, population: count.population, corner: (x, y), phase }))
}

/// The divisors of a number, in order. Of one that only HashLife's steps can reach, just the small ones, since finding
/// all takes too long.
fn divisors(number: u64) -> Vec<u64> {
    const LARGEST_TRIED: u64 = 1 << 18;
    let small = (1..=number.isqrt().min(LARGEST_TRIED)).filter(|&divisor| number.is_multiple_of(divisor));
    let mut divisors: Vec<_> = small.collect();
    if number.isqrt() <= LARGEST_TRIED {
        divisors.extend(divisors.clone().into_iter().map(|divisor| number / divisor));
    }
    divisors.sort_unstable();
    divisors.dedup();
    divisors
}
