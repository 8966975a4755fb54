//! All that is remembered of how squares evolve under one rule, within a limit on memory. It never holds the
//! only copy of a world, so any of it may be dropped.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::base::Base;
use super::collect::Survivors;
use super::entry::{LeafTable, NodeTable};
use super::solver::{Solver, Stopped};
use super::table::{Id, MOST_ENTRIES};
use super::twins::Twins;
use crate::life::{Node, Quadtree, Rule};
use crate::support::{Cancelled, Watch, byte_size};

/// Quicker work is not worth starting threads for.
const ALONE: Duration = Duration::from_micros(500);
/// The largest share of a table that may be left after a collection: with every result that can be reached, and
/// without. Above the second, nearly all the time would go into collecting.
const MOST_SURVIVORS: [f64; 2] = [0.6, 0.85];
const FIRST_CAPACITY: usize = 1 << 15;

#[derive(Debug, thiserror::Error)]
#[error("the pattern needs more than the {} that HashLife may use; give it more with --memory", byte_size(*.0 as u64))]
pub(super) struct OutOfMemory(usize);

pub(super) struct Memo {
    rule: Rule,
    base: Base,
    nodes: NodeTable,
    leaves: LeafTable,
    twins: Twins,
    /// For the tables and the world's tree together.
    most_bytes: usize,
    pub collections: u64,
}

impl Memo {
    pub fn new(rule: Rule, most_bytes: usize) -> Result<Self> {
        let capacity = (most_bytes / 512).clamp(64, FIRST_CAPACITY);
        let (nodes, leaves) = (NodeTable::new(capacity, most_bytes)?, LeafTable::new(capacity, most_bytes)?);
        Ok(Self { rule, base: Base::new(rule), nodes, leaves, twins: Twins::default(), most_bytes, collections: 0 })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn bytes(&self) -> usize {
        self.table_bytes() + self.twins.bytes()
    }

    /// The world after 2 to the power of `exponent` generations. What a cancelled call has found is kept.
    pub fn step(&mut self, world: &Quadtree, exponent: u8, threads: usize, watch: Watch) -> Result<Quadtree> {
        // With this much space round it, nothing can leave the middle half.
        let level = (world.level() + 2).max(exponent + 3);
        let padded = world.root_at(level);
        let (mut question, mut world_bytes) = (0, None);
        let answer = loop {
            self.nodes.reindex(watch)?;
            self.leaves.reindex(watch)?;
            let unfinished = if question == 0 {
                let asked = self.alone(watch, |twins, solver| {
                    let mut quarters = [0; 4];
                    for (id, quarter) in quarters.iter_mut().zip(Node::quarters_of(&padded)) {
                        *id = twins.import(quarter, solver)?;
                    }
                    Ok(solver.intern([quarters], level, exponent)?[0])
                })?;
                match asked {
                    Some(0) => return Ok(Quadtree::default()),
                    Some(asked) => {
                        question = asked;
                        continue;
                    }
                    None => Vec::new(),
                }
            } else {
                match self.solve(question, threads, watch)? {
                    Ok(answer) => break answer,
                    Err(unfinished) => unfinished,
                }
            };
            // A collection forgets the twins, but the tree is still there.
            let is_first_collection = world_bytes.is_none();
            if !self.grow(world_bytes.unwrap_or(0))? {
                ensure!(question != 0 || is_first_collection, OutOfMemory(self.most_bytes));
                world_bytes.get_or_insert_with(|| world.bytes() as usize);
                question = self.collect(question, unfinished, watch)?;
            }
        };
        let root = self.alone(watch, |twins, solver| twins.export(answer, level - 1, solver))?;
        let stepped = Quadtree::new(root.expect("an export adds nothing to the tables"))?;
        self.make_room_for(&stepped)?;
        Ok(stepped)
    }

    /// `None` if a table is full.
    fn alone<T>(
        &mut self,
        watch: Watch,
        work: impl FnOnce(&mut Twins, &mut Solver) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Cancelled> {
        let mut watched = Ok(());
        let goes_on = &mut || {
            watched = watch(0.0);
            watched.is_ok()
        };
        let done =
            work(&mut self.twins, &mut Solver::new(&self.base, self.nodes.share(), self.leaves.share(), goes_on));
        watched.map(|()| done.ok())
    }

    /// The answer, or the unfinished nodes if a table is full.
    fn solve(&mut self, question: Id, threads: usize, watch: Watch) -> Result<Result<Id, Vec<Id>>, Cancelled> {
        let (base, nodes, leaves) = (&self.base, self.nodes.share(), self.leaves.share());
        let (is_over, started, mut watched) = (&AtomicBool::new(false), Instant::now(), Ok(()));
        let attempt = &move |goes_on: &mut dyn FnMut() -> bool| {
            let mut solver = Solver::new(base, nodes, leaves, goes_on);
            let answer = solver.answer(question).map_err(|_| std::mem::take(&mut solver.unfinished));
            is_over.store(true, Relaxed);
            answer
        };
        let outcome = std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own = attempt(&mut || {
                while helpers.len() + 1 < threads && started.elapsed() > ALONE {
                    helpers.push(scope.spawn(|| attempt(&mut || !is_over.load(Relaxed))));
                }
                watched = watch(0.0);
                watched.is_ok() && !is_over.load(Relaxed)
            });
            let theirs = helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            theirs.fold(own, |all, next| all.or_else(|some| next.map_err(|more| [some, more].concat())))
        });
        watched.map(|()| outcome)
    }

    fn table_bytes(&self) -> usize {
        self.nodes.capacity() * NodeTable::ENTRY_BYTES + self.leaves.capacity() * LeafTable::ENTRY_BYTES
    }

    /// Enlarges the table that is full, if the limit allows a worthwhile amount.
    fn grow(&mut self, other_bytes: usize) -> Result<bool> {
        let room = self.most_bytes.saturating_sub(self.bytes() + other_bytes);
        let larger = |capacity: usize, entry_bytes: usize| {
            // Half of the room is left for the other table.
            let wanted = if capacity < 1 << 19 { 3 * capacity } else { capacity };
            let added = wanted.min(room / 2 / entry_bytes).min(MOST_ENTRIES - capacity);
            (added > capacity / 16).then_some(capacity + added)
        };
        let grown = if self.nodes.len() == self.nodes.capacity() {
            larger(self.nodes.capacity(), NodeTable::ENTRY_BYTES).map(|capacity| self.nodes.grow_to(capacity))
        } else {
            larger(self.leaves.capacity(), LeafTable::ENTRY_BYTES).map(|capacity| self.leaves.grow_to(capacity))
        };
        Ok(grown.transpose()?.is_some())
    }

    /// Returns the question's new id.
    fn collect(&mut self, question: Id, mut roots: Vec<Id>, watch: Watch) -> Result<Id> {
        roots.push(question);
        for (all_results, most) in [true, false].into_iter().zip(MOST_SURVIVORS) {
            let survivors =
                Survivors::find((&mut self.nodes, &self.leaves), self.base.level(), &roots, all_results, watch)?;
            if survivors.share_of(&self.nodes, &self.leaves) <= most {
                self.twins = Twins::default();
                self.collections += 1;
                let compacted = survivors.compact(&mut self.nodes, &mut self.leaves, question, watch);
                return compacted.or_else(|error| self.forget().and(Err(error)));
            }
        }
        Err(OutOfMemory(self.most_bytes).into())
    }

    /// The tables give way to a tree that has grown.
    fn make_room_for(&mut self, world: &Quadtree) -> Result<()> {
        let is_over = |memo: &Self| memo.bytes() > memo.most_bytes;
        self.twins.prune(is_over(self));
        if is_over(self) {
            let world_bytes = world.bytes() as usize;
            self.twins = Twins::default();
            if self.table_bytes() + world_bytes > self.most_bytes {
                self.forget()?;
            }
            ensure!(world_bytes <= self.most_bytes / 2, OutOfMemory(self.most_bytes));
        }
        Ok(())
    }

    fn forget(&mut self) -> Result<()> {
        *self = Self { collections: self.collections + 1, ..Self::new(self.rule, self.most_bytes)? };
        Ok(())
    }
}
